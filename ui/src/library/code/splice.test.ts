import { expect, test } from "vitest";
import { splice } from "./splice";

test("only what differs is replaced", () => {
  expect(splice("Steep 2 minutes.", "Steep 10 minutes.")).toEqual({ from: 6, to: 7, insert: "10" });
});

test("any text turns into any other, without a character being cut in two", () => {
  const texts = ["", "a", "aa", "aba", "🍵", "🍶", "🝵", "a🍵a", "🍵🍵"];
  for (const old of texts) {
    for (const text of texts) {
      const { from, to, insert } = splice(old, text);
      expect(old.slice(0, from) + insert + old.slice(to)).toBe(text);
      expect(insert).not.toMatch(/\p{Surrogate}/u);
    }
  }
});
