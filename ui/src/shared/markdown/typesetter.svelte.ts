import { errorOf } from "../../api";
import { toasts } from "../index";
import { formulaOf } from "./formulas";

let katex = $state.raw<typeof import("./katex")>();
let loading: Promise<unknown> | undefined;

/** Typesets the formulas in `block`. An effect that calls this runs again once KaTeX has loaded. */
export function typesetIn(block: Element): void {
  for (const place of block.querySelectorAll<HTMLElement>(".formula")) {
    loading ??= import("./katex").then(
      (module) => (katex = module),
      (thrown: unknown) => toasts.error(thrown),
    );
    if (!katex) return;
    const formula = formulaOf(place.textContent);
    try {
      place.replaceChildren(katex.typeset(formula));
      place.classList.add(formula.display ? "display" : "inline");
      // A long one scrolls, so the keyboard must be able to reach it.
      if (formula.display) place.tabIndex = 0;
    } catch (thrown) {
      const cause = errorOf(thrown).message.replace("KaTeX parse error: ", "");
      place.title = `This formula is shown as it was written: ${cause}`;
    }
  }
}
