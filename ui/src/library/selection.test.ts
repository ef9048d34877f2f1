import { expect, test } from "vitest";
import { extended, only, successor, toggled } from "./selection";

const order = ["a", "b", "c", "d"];

test("a range grows and shrinks around its anchor", () => {
  const down = extended(only("b"), "d", order);
  expect([...down.ids]).toEqual(["b", "c", "d"]);
  expect([...extended(down, "a", order).ids]).toEqual(["a", "b"]);
});

test("a range whose anchor left the list starts again", () => {
  expect(extended(only("gone"), "c", order)).toEqual(only("c"));
});

test("toggling a row off leaves the cursor on one that is still selected", () => {
  expect(toggled(toggled(only("a"), "c"), "c")).toEqual(only("a"));
});

test.each([
  [["b"], "c"],
  [["d"], "c"],
  [["a", "c"], "b"],
  [order, null],
])("after %j the selection lands on %s", (leaving, next) => {
  expect(successor(leaving, order)).toBe(next);
});
