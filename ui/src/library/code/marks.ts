import type { Problem } from "../../api";

/** A problem on a line of the text being edited, counted from 1. */
export interface Mark {
  line: number;
  severity: Problem["severity"];
  message: string;
}

/** The problems that have a line, by the given way of counting. */
export function marksOf(problems: readonly Problem[], counted: "line" | "bodyLine"): Mark[] {
  return problems.flatMap(({ severity, message, [counted]: line }) =>
    line === null ? [] : [{ line, severity, message }],
  );
}
