import { expect, test } from "vitest";
import { clip, formatAgo, formatBytes } from "./format";

test.each([
  [0, "0 B"],
  [999, "999 B"],
  [1500, "1.5 kB"],
  [999_999, "1 MB"],
  [724_000_000, "724 MB"],
  [1_503_000_000, "1.5 GB"],
])("%d bytes read as %s", (bytes, text) => {
  expect(formatBytes(bytes)).toBe(text);
});

test.each([
  [-5000, "just now"],
  [90_000, "1 min ago"],
  [3_600_000, "1 hour ago"],
  [2 * 86_400_000, "2 days ago"],
])("an age of %d ms reads as %s", (age, text) => {
  expect(formatAgo(1e12 - age, 1e12)).toBe(text);
});

test("clipping keeps an emoji whole or not at all", () => {
  const cuts = [-1, 3, 4, 5, 8, 9, 10].map((length) => clip("tea 👩‍🍳!", length));
  expect(cuts).toEqual(["", "tea", "tea ", "tea ", "tea ", "tea 👩‍🍳", "tea 👩‍🍳!"]);
});

test("an old date reads as Intl writes it", () => {
  const intl = new Intl.DateTimeFormat("en", { dateStyle: "medium" });
  for (let month = 0; month < 12; month++) {
    const time = new Date(2001, month, 2 * month + 1).getTime();
    expect(formatAgo(time)).toBe(intl.format(time));
  }
});
