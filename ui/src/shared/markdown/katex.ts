/** KaTeX, with its styles and fonts. Loaded at the first formula. */
import createPurifier, { type Config } from "dompurify";
import katex, { type KatexOptions } from "katex";
import "katex/dist/katex.css";
import type { Formula } from "./formulas";

// Its own, since the one for Markdown lets no style through.
const purifier = createPurifier();
const ALLOWED = {
  USE_PROFILES: { html: true, svg: true, mathMl: true },
  ADD_TAGS: ["semantics", "annotation"],
  FORBID_TAGS: ["a", "img", "image", "style"],
  FORBID_ATTR: ["href", "id", "src"],
  RETURN_DOM_FRAGMENT: true,
} satisfies Config;

/** Without trust, a formula has no links, pictures, classes or styles of its own. Sizes are in em. */
const OPTIONS = {
  trust: false,
  strict: "ignore",
  maxSize: 10,
  maxExpand: 200,
} satisfies KatexOptions;
/** A few macros that use each other make megabytes out of a line. */
const DEFINITION = /\\(?:[egx]?def|(?:future)?let|(?:new|renew|provide)command)(?![a-zA-Z])/;

/** Throws if the formula is not valid. */
export function typeset({ tex, display }: Formula): DocumentFragment {
  if (DEFINITION.test(tex)) throw new Error("it defines commands of its own");
  // Models write 15% for 15\%, which would hide the rest of the line as a comment.
  const html = katex.renderToString(tex.replace(/(?<!\\)%/g, "\\%"), {
    ...OPTIONS,
    displayMode: display,
  });
  return purifier.sanitize(html, ALLOWED) ?? new DocumentFragment();
}
