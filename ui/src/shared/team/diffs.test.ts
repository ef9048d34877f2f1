import { expect, test } from "vitest";
import type { DiffLine, FileDiff } from "../../api";
import { paired, revealed } from "./diffs";

const CHANGES = { " ": "same", "-": "removed", "+": "added" } as const;

function hunk(...lines: `${keyof typeof CHANGES}${string}`[]): DiffLine[] {
  return lines.map((line) => ({
    change: CHANGES[line[0] as keyof typeof CHANGES],
    text: line.slice(1),
    oldLine: null,
    newLine: null,
  }));
}

test("changed lines stand beside those that they replace", () => {
  const pairs = paired(hunk(" a", "-b", "-c", "+B", " d", "-e", "+E", "+F", " g", "+H"));
  const rows = pairs.map((pair) => pair.map((line) => line?.text ?? "_").join(""));
  expect(rows).toEqual(["aa", "bB", "c_", "dd", "eE", "_F", "gg", "_H"]);
});

test("characters that hide or reorder text are spelled out", () => {
  const hunks = [hunk("+ls \u202Etxt.sh\u{E0041}")];
  const file: FileDiff = { path: "a", change: "added", binary: false, executable: null, hunks };
  expect(revealed([file])[0]?.hunks[0]?.[0]?.text).toBe("ls \\u{202e}txt.sh\\u{e0041}");
});
