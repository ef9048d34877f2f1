/** What the Write tab can show in place of the text. The last two are sections of Options. */
export type Part = "steps" | "options" | "own-settings" | "frontmatter";
