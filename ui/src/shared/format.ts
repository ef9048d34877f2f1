const MINUTE = 60_000;
const HOUR = 60 * MINUTE;
const DAY = 24 * HOUR;

// Intl is slow to start, so each is made when first used, and the first screen uses none.
let dateAndTime: Intl.DateTimeFormat | undefined;
let characters: Intl.Segmenter | undefined;

/** "1 file", "2,000 files". */
export function plural(count: number, noun: string): string {
  return `${count < 1000 ? count : count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

/** At most `length` code units of the start. It cuts between the characters that people see, and so splits no emoji. */
export function clip(text: string, length: number): string {
  if (text.length <= length) return text;
  // The finder clips every row on every keystroke, and between these no segmenting is needed.
  if (/^[ -~]{2}$/.test(text.slice(length - 1, length + 1)) && length > 0)
    return text.slice(0, length);
  characters ??= new Intl.Segmenter();
  return text.slice(0, characters.segment(text).containing(Math.max(0, length))?.index);
}

export function ellipsize(text: string, length: number): string {
  return text.length > length ? `${clip(text, length - 1)}…` : text;
}

export function formatBytes(bytes: number): string {
  let size = bytes;
  for (const unit of ["B", "kB", "MB"]) {
    if (size < 999.5) return `${Number(size.toFixed(size < 10 ? 1 : 0))} ${unit}`;
    size /= 1000;
  }
  return `${Number(size.toFixed(1))} GB`;
}

export function formatTime(time: number): string {
  dateAndTime ??= new Intl.DateTimeFormat("en", { dateStyle: "medium", timeStyle: "short" });
  return dateAndTime.format(time);
}

/** "just now", "5 min ago", and the date once a week has passed. */
export function formatAgo(time: number, now = Date.now()): string {
  const age = now - time;
  if (age < MINUTE) return "just now";
  if (age < HOUR) return `${Math.floor(age / MINUTE)} min ago`;
  if (age < DAY) return `${plural(Math.floor(age / HOUR), "hour")} ago`;
  if (age < 7 * DAY) return `${plural(Math.floor(age / DAY), "day")} ago`;
  const [, month, day, year] = new Date(time).toDateString().split(" ");
  return `${month} ${Number(day)}, ${year}`;
}
