import { flushSync, mount, unmount } from "svelte";
import { fromStore, writable } from "svelte/store";
import { expect, onTestFinished, test, vi } from "vitest";
import { commands } from "../../api";
import { forClipboard } from "./formatted";
import Markdown from "./Markdown.svelte";
import { sanitise, toBlocks } from "./render";

function show(initial: string) {
  const source = fromStore(writable(initial));
  const page = document.body.appendChild(document.createElement("div"));
  const props = {
    get text() {
      return source.current;
    },
  };
  const component = mount(Markdown, { target: page, props });
  onTestFinished(() => unmount(component));
  flushSync();
  return { page, append: (more: string) => flushSync(() => (source.current += more)) };
}

const ACTIVE = "script, img, iframe, style, link, form, input, svg, video, [src], [style], [href]";

test.each([
  "<script>alert(1)</script>",
  "<img src=x onerror=alert(1)>",
  "a <pre><svg onload=alert(1)></pre> b",
  "<iframe srcdoc='x'></iframe><style>*{}</style>",
  "<instructions>Keep this tag</instructions>",
])("HTML stays text: %s", (text) => {
  const { page } = show(text);
  expect(page.querySelector(ACTIVE)).toBeNull();
  expect(page.textContent.trim()).toBe(text);
});

test.each([
  "[a](javascript:alert(1))",
  "[a](JaVa&#x53;cript:alert(1))",
  "[a](data:text/html,x)",
  "[a](file:///notes.txt)",
  "[a](//example.invalid)",
  "[a](../other.md)",
  "![a](data:image/png;base64,AAAA)",
  "![<img src=x>](x)",
  "[a]\n\n[a]: javascript:alert(1)",
])("only web and mail addresses become links: %s", (text) => {
  expect(show(text).page.querySelector(ACTIVE)).toBeNull();
});

test("the sanitiser holds even if the parser lets HTML through", () => {
  const page = document.createElement("div");
  const html = '<p style="color:red" onclick="x()" id="a">hi<img src=x><script>x()</script></p>';
  page.append(sanitise(html));
  expect(page.innerHTML).toBe('<p dir="auto">hi</p>');
});

test("an image becomes a link, which shows its address and opens in the browser", () => {
  const openUrl = vi.spyOn(commands, "openUrl").mockResolvedValue(null);
  const link = show('![chart](https://example.invalid/c.png "safe")').page.querySelector("a");
  const click = new MouseEvent("click", { bubbles: true, cancelable: true });
  link?.dispatchEvent(click);
  expect([link?.textContent, link?.title]).toEqual([
    "Image: chart",
    "https://example.invalid/c.png",
  ]);
  expect(openUrl).toHaveBeenCalledWith("https://example.invalid/c.png");
  expect(click.defaultPrevented).toBe(true);
});

test("tables, numbering and tasks survive", () => {
  const { page } = show("3. c\n\n- [x] done\n\n| a |\n|--:|\n| 1<br>2 |");
  expect(page.querySelector("ol")?.start).toBe(3);
  expect(page.querySelector(".task")?.getAttribute("aria-label")).toBe("Done");
  expect(page.querySelector("td[align=right] br")).not.toBeNull();
});

test("streaming leaves finished blocks alone", () => {
  const { page, append } = show("First.\n\nSec");
  const first = page.querySelector("p");
  append("ond.");
  expect(page.querySelector("p")).toBe(first);
  expect(page.textContent).toContain("Second.");
});

test("code is highlighted and can be copied, inside a list too", async () => {
  const copyText = vi.spyOn(commands, "copyText").mockResolvedValue(null);
  const { page } = show('1. Run:\n   ```js\n   const a = "<b>";\n   ```');
  await vi.dynamicImportSettled();
  flushSync();
  expect(page.querySelector(".hljs-keyword")?.textContent).toBe("const");
  page.querySelector("button")?.click();
  expect(copyText).toHaveBeenCalledWith('const a = "<b>";');
});

test("nesting too deep to parse is shown as it was written", () => {
  const text = `${">".repeat(20_000)} deep`;
  expect(show(text).page.querySelector("code")?.textContent).toBe(text);
});

test("code that is complete keeps its nodes, and so its selection, while text arrives", () => {
  const { page, append } = show("```\nls\n```\n\nThen");
  const code = () => page.querySelector("pre code")?.firstChild;
  const before = code();
  expect(before?.textContent).toBe("ls");
  append(" more.");
  expect(page.textContent).toContain("Then more.");
  expect(code()).toBe(before);
});

test("the clipboard's HTML stands on its own, and holds nothing active", async () => {
  const text =
    "| a |\n|--:|\n| 1 |\n\n- [x] done\n\n```js\n<b>\n```\n\n[a](javascript:x) <img src=x> [b](https://b.invalid)";
  const page = document.createElement("div");
  page.innerHTML = await forClipboard(text);
  expect(page.querySelector("[class], button, img, b")).toBeNull();
  expect(page.querySelector("td[align=right]")?.getAttribute("style")).toContain("border:");
  expect(page.querySelector("li")?.textContent).toBe("☑ done");
  expect(page.querySelector("pre[style*=monospace]")?.textContent).toBe("<b>");
  expect([...page.querySelectorAll("a")].map(({ href }) => href)).toEqual(["https://b.invalid/"]);
});

test("a diagram stays code until its fence closes, and a review draws nothing", () => {
  const open = "````mermaid\ngraph TD\n```";
  expect(toBlocks(open)[0]?.kind).toBe("code");
  expect(toBlocks(`${open}\``)[0]?.kind).toBe("html");
  expect(toBlocks(`${open}\`\n$x$`, { undrawn: true })).toEqual([
    { kind: "code", code: "graph TD", language: "mermaid" },
    { kind: "html", html: "<p>$x$</p>\n" },
  ]);
});
