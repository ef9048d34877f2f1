import { expect, test } from "vitest";
import { formOf, limitsOf } from "./limits";

const limits = {
  toolCalls: 25,
  seconds: 600,
  outputChars: 12_000,
  turnCents: 29,
  dayCents: 1000,
  turnTokens: 200_000,
  dayTokens: 2_000_000,
  price: null,
};

test("limits pass through the form unchanged", () => {
  expect(formOf(limits).turnCents).toBe("0.29");
  expect(limitsOf(formOf(limits))).toEqual(limits);
  const priced = { ...limits, price: { input: 150_000, output: 15_000_000 } };
  expect(limitsOf(formOf(priced))).toEqual(priced);
});

test("a field that is not a number is named", () => {
  for (const dayCents of ["", "1,5", "-1", "1e99"])
    expect(() => limitsOf({ ...formOf(limits), dayCents })).toThrow("Dollars per day");
  expect(() => limitsOf({ ...formOf(limits), input: "3" })).toThrow("tokens out");
});
