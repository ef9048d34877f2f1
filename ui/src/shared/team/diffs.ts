import type { DiffLine, FileDiff } from "../../api";
import { visible } from "../visible";

/** The same diff with hidden characters spelled out, for text that someone else wrote. */
export function revealed(files: FileDiff[]): FileDiff[] {
  return files.map((file) => ({
    ...file,
    path: visible(file.path),
    hunks: file.hunks.map((hunk) => hunk.map((line) => ({ ...line, text: visible(line.text) }))),
  }));
}

/** One row of a side-by-side diff. */
export type Pair = [before: DiffLine | undefined, after: DiffLine | undefined];

/** Sets each run of removed lines beside the lines that replace it. */
export function paired(hunk: DiffLine[]): Pair[] {
  const pairs: Pair[] = [];
  /** The first row of this run whose right side is free. */
  let free = 0;
  for (const line of hunk) {
    if (line.change === "same") free = pairs.push([line, line]);
    else if (line.change === "removed") pairs.push([line, undefined]);
    else pairs[free] = [pairs[free++]?.[0], line];
  }
  return pairs;
}
