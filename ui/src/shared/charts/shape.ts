/** What is drawn of a chart's rows, apart from the library that draws it. */
import type { Chart } from "../../api";
import { plural } from "../format";

/** As many as there are `--series-N` tokens. */
const MOST_SLICES = 8;
/** More bars than this do not fit above one another. */
const MOST_LYING = 12;
/** About what fits side by side, in characters. */
const AXIS_CHARS = 70;

const numbers = new Intl.NumberFormat("en", { maximumSignificantDigits: 15 });

export function formatNumber(value: number | null | undefined): string {
  return typeof value === "number" ? numbers.format(value) : "";
}

/** A pie's slices, the largest first. Those for which no colour is left become one. */
export function slices({ labels, series }: Chart): { label: string; value: number }[] {
  const all = labels
    .map((label, row) => ({ label, value: series[0]?.values[row] ?? 0 }))
    .sort((a, b) => b.value - a.value);
  if (all.length <= MOST_SLICES) return all;
  const rest = all.splice(MOST_SLICES - 1);
  const value = rest.reduce((sum, slice) => sum + slice.value, 0);
  return [...all, { label: plural(rest.length, "other"), value }];
}

/** Bars lie on their side if their labels are names that would not fit beneath them. */
export function liesDown({ kind, labels }: Chart): boolean {
  const longest = Math.max(...labels.map((label) => label.length));
  const named = labels.some((label) => /^\D/.test(label));
  const crowded = longest * labels.length > AXIS_CHARS;
  return kind === "bar" && named && crowded && labels.length <= MOST_LYING;
}
