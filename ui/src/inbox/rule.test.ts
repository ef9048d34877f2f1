import { expect, test } from "vitest";
import { readTime, ruleOf, whenOf } from "./rule";

test("a time is read as people type it", () => {
  for (const typed of [
    "17:00",
    " 17 ",
    "5pm",
    "5 PM",
    "5:00 p.m.",
    "17.00",
    "1700",
    "17h00",
    "１７：００",
  ])
    expect(readTime(typed), typed).toEqual([17, 0]);
  expect(["12am", "12:30pm", "930", "0:05"].map(readTime)).toEqual([
    [0, 0],
    [12, 30],
    [9, 30],
    [0, 5],
  ]);
  for (const typed of ["", "24:00", "9:60", "13pm", "0am", "9:5", "noon"])
    expect(readTime(typed), typed).toBeNull();
});

test("a rule comes back from its fields as it was", () => {
  const lines = ["0 17 * * 1-5", "5 9 * * *", "30 8 * * 0", "0 * * * *", "15 * * * *", "0 9 1 * *"];
  for (const rule of [
    ...lines.map((line) => ({ kind: "cron", line }) as const),
    { kind: "once", at: "2031-02-03 04:05" } as const,
    { kind: "folder", path: "/srv/in" } as const,
  ])
    expect(ruleOf(whenOf(rule))).toEqual(rule);
});
