/** Writes MathML on one line, as in x = (a + b)/2, since mail and most documents drop MathML. */
import { escaped } from "./formulas";

const SPACED = /^[=≠≈≡<>≤≥+−±×÷⋅→⇒⇔∈∝]$/u;
const INVISIBLE = /[\u2061-\u2064]/g;

/** Returns HTML with no elements but `sup`, `sub` and `br`. */
export function linear(node: Element): string {
  const parts = [...node.children].map(linear);
  const [first = "", second = "", third = ""] = parts;
  const grouped = (index: number) => {
    const part = parts[index]?.trim() ?? "";
    return /^(?:[\d.,]+|\p{L})(?:<su[bp]>[^<]*<\/su[bp]>)?$/u.test(part) ? part : `(${part})`;
  };
  const script = (tag: string, html: string) =>
    `<${tag}>${html.replace(/ (\S) /gu, "$1")}</${tag}>`;

  switch (node.localName) {
    case "annotation":
    case "mphantom":
      return "";
    case "mspace":
      return " ";
    case "mfrac":
      // Without a line, it is a binomial coefficient.
      if (node.getAttribute("linethickness") === "0px") return `${first} choose ${second}`;
      return /^[^=≈<>+−]+$/u.test(node.nextElementSibling?.textContent ?? "")
        ? `(${grouped(0)}/${grouped(1)})`
        : `${grouped(0)}/${grouped(1)}`;
    case "msqrt":
      return parts.length === 1 ? `√${grouped(0)}` : `√(${parts.join("")})`;
    case "mroot":
      return `${script("sup", second)}√${grouped(0)}`;
    case "msup":
    case "mover":
      return first + script("sup", second);
    case "msub":
    case "munder":
      return first + script("sub", second);
    case "msubsup":
    case "munderover":
      return first + script("sub", second) + script("sup", third);
    case "mtable":
      return parts.join(node.parentElement?.querySelector(":scope > mo[fence]") ? "; " : "<br>");
    case "mtr":
      return parts.join(" ");
  }
  if (parts.length > 0) return parts.join("");
  const text = node.textContent;
  if (node.localName !== "mo") return escaped(text);
  const previous = node.previousElementSibling;
  const isSign = /^[+−±]$/u.test(text) && (!previous || /^[=(]$/.test(previous.textContent));
  if (SPACED.test(text) && !isSign) return ` ${escaped(text)} `;
  return escaped(text.replace(INVISIBLE, " "));
}
