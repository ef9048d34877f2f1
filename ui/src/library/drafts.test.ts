import { expect, test } from "vitest";
import type { DraftFile } from "../api";
import { freePath } from "./drafts";

const files = ["notes.md", "notes-2.md", "v1.0/run", ".env", "caf\u00e9.txt"].map(
  (path): DraftFile => ({ path, executable: false, content: { kind: "text", text: "" } }),
);

test.each([
  ["other.md", "other.md"],
  ["Notes.md", "Notes-3.md"],
  ["skill.md", "skill-2.md"],
  ["v1.0/run", "v1.0/run-2"],
  [".env", ".env-2"],
  ["cafe\u0301.txt", "cafe\u0301-2.txt"],
])("a file added as %s gets the path %s", (wanted, free) => {
  expect(freePath(wanted, files)).toBe(free);
});
