export type OptionsPart = "options" | "own-settings" | "frontmatter";

/** What the Write tab can show in place of the text: Steps or Options, or a place in one of them. */
export type Part = "steps" | "steps-title" | OptionsPart;

export function inSteps(part: Part | null): part is Exclude<Part, OptionsPart> {
  return part === "steps" || part === "steps-title";
}
