import type { Draft, DraftFile } from "../api";

/** Text as an editor holds it, whatever line endings it was stored with. */
export function withLineFeeds(text: string): string {
  return text.replaceAll(/\r\n?/g, "\n");
}

/** Whether saving either draft would give the same pack. */
export function sameContent(a: Draft, b: Draft): boolean {
  return (
    a.name === b.name &&
    // A draft without a title leaves the saved one as it is.
    (a.title ?? b.title) === (b.title ?? a.title) &&
    a.description === b.description &&
    a.argumentHint === b.argumentHint &&
    a.invocation === b.invocation &&
    a.frontmatter === b.frontmatter &&
    withLineFeeds(a.body) === withLineFeeds(b.body) &&
    (a.files === b.files || JSON.stringify(a.files) === JSON.stringify(b.files))
  );
}

export function isBlank(draft: Draft): boolean {
  const { title, name, description, argumentHint, body, files } = draft;
  return !(title || name || description || argumentHint || body || files[0]);
}

/** Whether a file at `path` would collide with another on a system that ignores letter case. */
export function isTaken(path: string, files: readonly DraftFile[]): boolean {
  const fold = (text: string) => text.normalize().toLowerCase();
  return fold(path) === "skill.md" || files.some((file) => fold(file.path) === fold(path));
}

/** `path`, or else the first of `notes-2.md`, `notes-3.md`… that is free. */
export function freePath(path: string, files: readonly DraftFile[]): string {
  const ending = /[^/](\.[^./]+)$/.exec(path)?.[1] ?? "";
  const stem = path.slice(0, path.length - ending.length);
  let candidate = path;
  for (let n = 2; isTaken(candidate, files); n++) {
    candidate = `${stem}-${n}${ending}`;
  }
  return candidate;
}
