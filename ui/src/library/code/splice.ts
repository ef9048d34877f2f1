const isLowSurrogate = (text: string, at: number) => (text.charCodeAt(at) & 0xfc00) === 0xdc00;

/** The one smallest replacement that turns `old` into `text`, so a cursor outside it stays put. */
export function splice(old: string, text: string): { from: number; to: number; insert: string } {
  const shared = Math.min(old.length, text.length);
  let head = 0;
  while (head < shared && old[head] === text[head]) head++;
  if (head > 0 && isLowSurrogate(old, head)) head--;
  let tail = 0;
  while (tail < shared - head && old.at(-1 - tail) === text.at(-1 - tail)) tail++;
  if (tail > 0 && isLowSurrogate(old, old.length - tail)) tail--;
  return { from: head, to: old.length - tail, insert: text.slice(head, text.length - tail) };
}
