import { expect, test } from "vitest";
import type { Chart } from "../../api";
import { formatNumber, liesDown, slices } from "./shape";

function chart(kind: Chart["kind"], count: number, label: (row: number) => string): Chart {
  const values = Array.from({ length: count }, (_, row) => row + 1);
  return { kind, title: "", axis: "", labels: values.map(label), series: [{ name: "", values }] };
}

test("a pie's smallest slices become one, and nothing is lost", () => {
  expect(slices(chart("pie", 8, String))).toHaveLength(8);
  const drawn = slices(chart("pie", 10, String));
  expect(drawn.map(({ value }) => value)).toEqual([10, 9, 8, 7, 6, 5, 4, 6]);
  expect(drawn.at(-1)?.label).toBe("3 others");
});

test("long names lie down, and dates do not", () => {
  expect(liesDown(chart("bar", 10, (row) => `src/module-${row}.rs`))).toBe(true);
  expect(liesDown(chart("bar", 12, (row) => `2025-${row}`))).toBe(false);
});

test("a small number is not rounded to nothing, and a gap is not zero", () => {
  expect([0.00004, 1234.5, null].map(formatNumber)).toEqual(["0.00004", "1,234.5", ""]);
});
