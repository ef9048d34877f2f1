import DOMPurify, { type Config } from "dompurify";
import { Marked, type MarkedExtension, type Tokens } from "marked";
import { escaped, formulas, placeholder } from "./formulas";

/** A top-level piece of a document. While text streams in, only the last one changes. */
export type Block =
  { kind: "html"; html: string } | { kind: "code"; code: string; language: string };

const OPENABLE = /^(?:https?:\/\/|mailto:)/i;

const TAGS = "a blockquote br code del em h1 h2 h3 h4 h5 h6 hr li ol p pre span strong ul";
const TABLE_TAGS = "table tbody td th thead tr";
const PLAIN_ATTRIBUTES = ["align", "aria-label", "class", "role", "start", "title"];

const ALLOWED = {
  ALLOWED_TAGS: `${TAGS} ${TABLE_TAGS}`.split(" "),
  ALLOWED_ATTR: ["href", ...PLAIN_ATTRIBUTES],
  ADD_URI_SAFE_ATTR: PLAIN_ATTRIBUTES,
  ALLOWED_URI_REGEXP: OPENABLE,
  ALLOW_ARIA_ATTR: false,
  ALLOW_DATA_ATTR: false,
  RETURN_DOM_FRAGMENT: true,
} satisfies Config;
// Otherwise it is read again for every block.
DOMPurify.setConfig(ALLOWED);

const INERT: MarkedExtension = {
  // HTML is shown as the text that it is: playbooks are full of <tags> that are meant to be read.
  tokenizer: {
    html: () => undefined,
    tag(source) {
      // The only way to break a line in a table cell.
      const raw = /^<br\s*\/?>/i.exec(source)?.[0];
      if (raw === undefined) return undefined;
      return { type: "html", raw, text: "<br>", inLink: false, inRawBlock: false, block: false };
    },
  },
  renderer: {
    // An image becomes a link to itself: loading it would tell its host what the page shows.
    image({ href, text, raw }) {
      const label = text ? `Image: ${text}` : "Image";
      // One of the playbook's own files, which whoever knows that playbook can put in its place.
      if (!/^(?:[a-z][a-z\d+.-]*:|\/\/)/i.test(href))
        return `<span class="picture" title="${escaped(href).replaceAll('"', "&quot;")}">${escaped(label)}</span>`;
      const tokens: Tokens.Text[] = [{ type: "text", raw: label, text: label }];
      return this.link({ type: "link", raw, href, title: null, text: label, tokens });
    },
    checkbox: ({ checked }) =>
      checked
        ? '<span class="task done" role="img" aria-label="Done"></span>'
        : '<span class="task" role="img" aria-label="Not done"></span>',
  },
};

/** The language of a block of code whose closing fence has arrived. */
function finishedLanguage({ raw, lang = "" }: Tokens.Code): string | undefined {
  const fence = /^\s*(`{3,}|~{3,})/.exec(raw)?.[1];
  const [, ...lines] = raw.trimEnd().split("\n");
  return fence && lines.at(-1)?.trim().startsWith(fence)
    ? languageOf(lang).toLowerCase()
    : undefined;
}

const languageOf = (info: string) => info.split(/\s/)[0] ?? "";

/** What stands for a block of code that is drawn, and false for any other. */
function figure(code: Tokens.Code): string | false {
  const language = finishedLanguage(code);
  if (language === "math") return `<p>${placeholder(`$$${code.text}$$`)}</p>`;
  return language === "mermaid" && `<pre class="diagram"><code>${escaped(code.text)}</code></pre>`;
}

const textOnly = new Marked(INERT);
const withFigures = new Marked(INERT, formulas, { renderer: { code: figure } });

/** Parses Markdown. With `breaks`, a single newline is a line break, as people expect in chat. */
export function toBlocks(text: string, { breaks = false, undrawn = false } = {}): Block[] {
  const marked = undrawn ? textOnly : withFigures;
  const options = { ...marked.defaults, breaks };
  try {
    return marked
      .lexer(text, options)
      .filter(({ type }) => type !== "space" && type !== "def")
      .map((token) => {
        const code = token.type === "code" ? (token as Tokens.Code) : null;
        return code && (undrawn || !figure(code))
          ? { kind: "code", code: code.text, language: languageOf(code.lang ?? "") }
          : { kind: "html", html: marked.parser([token], options) };
      });
  } catch {
    // Thousands of nested quotes or lists overflow the parser's stack. The text is still shown.
    return [{ kind: "code", code: text, language: "" }];
  }
}

/** A whole answer in one piece, yet to be sanitised. */
export function toHtml(text: string): string {
  return toBlocks(text, { breaks: true })
    .map((block) =>
      block.kind === "html" ? block.html : `<pre><code>${escaped(block.code)}</code></pre>`,
    )
    .join("");
}

/** Turns HTML into nodes that can neither run nor load anything, whatever produced the HTML. */
export function sanitise(html: string): DocumentFragment {
  const fragment = DOMPurify.sanitize(html, ALLOWED);
  if (!fragment) return new DocumentFragment();
  // A link's words can lie about where it leads, and there is no status bar to tell.
  for (const link of fragment.querySelectorAll("a")) link.title = link.getAttribute("href") ?? "";
  for (const block of fragment.children) {
    if (block.tagName !== "SPAN") block.setAttribute("dir", "auto");
  }
  return fragment;
}
