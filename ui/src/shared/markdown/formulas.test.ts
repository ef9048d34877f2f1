import { expect, test } from "vitest";
import { forClipboard } from "./formatted";
import { typeset } from "./katex";
import { sanitise, toHtml } from "./render";

const found = (text: string) =>
  [...sanitise(toHtml(text)).querySelectorAll(".formula")].map((place) => place.textContent);

test.each([
  "$x$",
  "$E = mc^2$",
  "$y = mx + b$",
  "$2n$",
  "$42$",
  "$(x+1)^2$",
  "$f'(x)$",
  "$a_1 * b_1 * c_1$",
  "$ x^2 + 1 $",
  "$ n $",
  "$[0, 1)$",
  "$ABC$",
  String.raw`$\$5 \times 3$`,
  String.raw`$\text{net price} < 10$`,
  String.raw`\(a_i\)`,
  String.raw`\( r = 0.05 \)`,
  String.raw`\[ \int_0^1 x\,dx \]`,
  "$$a^2 + b^2$$",
  "$$Profit = Total revenue - Cost$$",
])("%s is a formula", (formula) => {
  expect(found(`So ${formula}, and **${formula}** (${formula}).`)).toEqual(Array(3).fill(formula));
});

test.each([
  "It costs $5 and $10.",
  "From $5-$10, or $1,200/$2,400 a year",
  "US$5 or A$7",
  "It was $5, now 10$.",
  "5 $ + 3 $ = 8 $",
  "价格是$5，而不是$。",
  "Rated $$ to $$$, or $$$$",
  "Steep $ARGUMENTS for $1, then $2 and $ARGUMENTS[0]/$ARGUMENTS[1].",
  "Use $0$1 and $name$suffix",
  "${VAR} and ${OTHER}/${THIRD}, ${A}${B}",
  'export PATH=$HOME/bin:$PATH; echo "$a" "$@" $? $#',
  "cp $(pwd)/a $(date +%F)-$(whoami)",
  "echo $$ then kill $$",
  "$ npm install\n$ npm test",
  "Run $ make and wait for the $ prompt",
  "awk '{print $1, $NF}' and =SUM($A$1:$B$9)",
  String.raw`sed 's/\(a*\)b/\1/' and grep '\(x\|y\)'`,
  String.raw`find . \( -name a -o -name b \)`,
  String.raw`See \[1\], the file\(s\) \(if any\) and \[first\_name\]`,
  String.raw`\[Customer name\]`,
  String.raw`\$x\$ and ` + "`$x^2$`, or $5 for `$y`",
  "```sh\n$$\nx\n$$\n```",
])("%s holds none", (text) => {
  expect(found(text)).toEqual([]);
});

test("a price does not swallow the formula after it", () => {
  expect(found("At $5 each, $n$ cost $5n$, the $k$th one $10.")).toEqual(["$n$", "$5n$", "$k$"]);
});

test.each(["$$\na\n=\nb\n- c\n$$", "\\[\na\n=\nb\n+ c\n\\]"])(
  "the lines of %j are no heading or list",
  (formula) => {
    expect(found(`Hence:\n${formula}\nas shown.`)).toEqual([formula]);
    expect(found(`1. Hence:\n${formula.replace(/^/gm, "   ")}\n2. Done`)).toEqual([formula]);
  },
);

test("a formula cannot link, load, style or multiply itself", () => {
  const tex = String.raw`\href{https://a.invalid}{x} \includegraphics{https://a.invalid/p.png} \htmlStyle{position:fixed}{y} \rule{900em}{900em}`;
  const drawn = typeset({ tex, display: false });
  expect(drawn.querySelector("a, img, [href], [src], [style*=fixed], [style*='900']")).toBeNull();
  expect(() => typeset({ tex: String.raw`\def\a{\a\a}\a`, display: false })).toThrow("defines");
});

test.each([
  [String.raw`x = \frac{-b \pm \sqrt{b^2-4ac}}{2a}`, "x = (−b ± √(b<sup>2</sup> − 4ac))/(2a)"],
  [String.raw`\frac{1}{2}mv^2`, "(1/2)mv<sup>2</sup>"],
  [String.raw`\sum_{i=1}^n x_i`, "∑<sub>i=1</sub><sup>n</sup>x<sub>i</sub>"],
  [String.raw`\begin{pmatrix}1&2\\3&4\end{pmatrix}`, "(1 2; 3 4)"],
  [String.raw`15% \times 2 < \text{<b>}`, "15% × 2 &lt; &lt;b&gt;"],
  [String.raw`\frac{1`, String.raw`$$\frac{1$$`],
])("%s is readable on the clipboard", async (tex, html) => {
  expect(await forClipboard(`$$${tex}$$`)).toContain(`<span>${html}</span>`);
});
