import { expect, test } from "vitest";
import { extended, isMany, only, successor, ticked, toggled, within } from "./selection";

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

test("ticking starts afresh, and ends with the last tick", () => {
  const one = ticked(only("a"), "c");
  expect([[...one.ids], isMany(one)]).toEqual([["c"], true]);
  expect(ticked(one, "c")).toEqual(only("c"));
});

test("a range keeps what was ticked before it", () => {
  const some = extended(ticked(ticked(only("b"), "a"), "c"), "d", order);
  expect([...some.ids].sort()).toEqual(["a", "c", "d"]);
});

test("rows that leave the list leave the selection", () => {
  const some = extended(only("a"), "c", order);
  expect([...within(some, ["b", "c", "d"]).ids]).toEqual(["b", "c"]);
  expect(within(some, ["d"])).toEqual(only("d"));
});

test.each([
  [["b"], "c"],
  [["d"], "c"],
  [["a", "c"], "b"],
  [order, null],
])("after %j the selection lands on %s", (leaving, next) => {
  expect(successor(leaving, order)).toBe(next);
});
