/** Between a schedule's rule and the fields in which a person says it. */
import type { Rule } from "../api";

export type Repeat =
  "weekdays" | "daily" | "weekly" | "monthly" | "hourly" | "once" | "folder" | "cron";

export interface When {
  repeat: Repeat;
  /** As it was typed. */
  time: string;
  /** As in cron, where Sunday is 0. */
  day: string;
  /** As in cron, where L is the last. */
  dayOfMonth: string;
  date: string;
  line: string;
  folder: string;
}

const pad = (number: number | string) => String(number).padStart(2, "0");

/** "17:00", "9.30", "0930", "5pm" and "17" as the hour and the minute. */
export function readTime(typed: string): [hour: number, minute: number] | null {
  const parts = /^(\d{1,2})(?:[:.h ]?(\d\d))?(?::00)?\s*(?:([ap])\.?m?\.?)?$/.exec(
    typed.normalize("NFKC").trim().toLowerCase(),
  );
  if (!parts) return null;
  const [hour, minute, half] = [Number(parts[1]), Number(parts[2] ?? 0), parts[3]];
  if (minute > 59 || (half ? hour < 1 || hour > 12 : hour > 23)) return null;
  return [half ? (hour % 12) + (half === "p" ? 12 : 0) : hour, minute];
}

/** Null while the time cannot be read. */
export function ruleOf({ repeat, time, day, dayOfMonth, date, line, folder }: When): Rule | null {
  if (repeat === "folder") return { kind: "folder", path: folder.trim() };
  if (repeat === "cron") return { kind: "cron", line };
  if (repeat === "hourly") return { kind: "cron", line: "0 * * * *" };
  const [hour, minute] = readTime(time) ?? [];
  if (hour === undefined || minute === undefined) return null;
  if (repeat === "once") return { kind: "once", at: `${date.trim()} ${pad(hour)}:${pad(minute)}` };
  if (repeat === "monthly") return { kind: "cron", line: `${minute} ${hour} ${dayOfMonth} * *` };
  const days = { weekdays: "1-5", daily: "*", weekly: day }[repeat];
  return { kind: "cron", line: `${minute} ${hour} * * ${days}` };
}

export function whenOf(rule?: Rule, today = new Date()): When {
  const blank: When = {
    repeat: "weekdays",
    time: "17:00",
    day: "1",
    dayOfMonth: "1",
    date: `${today.getFullYear()}-${pad(today.getMonth() + 1)}-${pad(today.getDate())}`,
    line: "0 17 * * 1-5",
    folder: "",
  };
  if (!rule) return blank;
  if (rule.kind === "folder") return { ...blank, repeat: "folder", folder: rule.path };
  if (rule.kind === "once")
    return { ...blank, repeat: "once", date: rule.at.slice(0, 10), time: rule.at.slice(11, 16) };
  const { line } = rule;
  if (line === "0 * * * *") return { ...blank, repeat: "hourly", line };
  const [, minute, hour, days, dayOfMonth] =
    /^(\d+) (\d+) (?:\* \* (\*|1-5|[0-6])|([1-9]|1\d|2[0-8]|L) \* \*)$/.exec(line) ?? [];
  if (!minute || !hour) return { ...blank, repeat: "cron", line };
  const common = { ...blank, line, time: `${pad(hour)}:${pad(minute)}` };
  if (!days) return { ...common, repeat: "monthly", dayOfMonth: dayOfMonth ?? "1" };
  if (days === "*") return { ...common, repeat: "daily" };
  return days === "1-5" ? common : { ...common, repeat: "weekly", day: days };
}
