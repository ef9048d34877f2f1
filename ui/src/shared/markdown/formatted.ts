/** Markdown as HTML for the clipboard. Mail and documents keep no classes, so each element has its style. */
import { formulaOf } from "./formulas";
import { linear } from "./linear";
import { sanitise, toHtml } from "./render";

const CELL = "border: 1px solid #c8c8d0; padding: 4px 10px; vertical-align: top";
const MONO = "font-family: Consolas, Menlo, monospace";

/** Text has no colour or size, and so takes on those of the place where it is pasted. */
const STYLES = {
  table: "border-collapse: collapse",
  "td, th": CELL,
  "th:not([align])": "text-align: start",
  "pre, code": MONO,
  pre: "border: 1px solid #c8c8d0; padding: 8px 12px; white-space: pre-wrap",
  blockquote: "margin-left: 0; border-left: 3px solid #c8c8d0; padding-left: 12px",
};

export async function forClipboard(markdown: string): Promise<string> {
  const page = document.createElement("div");
  page.append(sanitise(toHtml(markdown)));

  for (const task of page.querySelectorAll(".task"))
    task.replaceWith(task.matches(".done") ? "☑ " : "☐ ");
  for (const place of page.querySelectorAll(".formula")) await writeOut(place);
  for (const link of page.querySelectorAll("a:not([href])")) link.replaceWith(...link.childNodes);
  for (const element of page.querySelectorAll("[class]")) element.removeAttribute("class");
  for (const [selector, style] of Object.entries(STYLES)) {
    for (const element of page.querySelectorAll(selector))
      element.setAttribute("style", `${element.getAttribute("style") ?? ""}${style};`);
  }
  // Some editors would otherwise read it as Latin-1.
  return `<meta charset="utf-8">${page.innerHTML}`;
}

async function writeOut(place: Element): Promise<void> {
  const { typeset } = await import("./katex");
  try {
    const maths = typeset(formulaOf(place.textContent)).querySelector("math");
    if (maths) place.innerHTML = linear(maths).replace(/ +/g, " ").trim();
  } catch {
    // It stays as it was written, as it does in the window.
  }
}
