/** Finds formulas in Markdown. Prices, shell text and a playbook's `$ARGUMENTS` use the same signs. */
import type { MarkedExtension, Tokens } from "marked";

export interface Formula {
  tex: string;
  /** Whether it stands on a line of its own. */
  display: boolean;
}

const DISPLAY = String.raw`\$\$(?:(?!\$\$|\n\n|\x60)[^]){1,4000}\$\$|\\\[(?:(?!\\\]|\n\n|\x60)[^]){1,4000}\\\]`;
const BLOCK = new RegExp(String.raw`^ {0,3}(${DISPLAY})[ \t]*(?:\n+|$)`);
const INLINE = new RegExp(
  String.raw`^(?:${DISPLAY}|\\\((?:(?!\\\)|\x60)[^]){1,1000}\\\)|\$(?:\\.|[^\\$\n\x60]){1,1000}\$)`,
);

/** Takes the signs off either end. */
export function formulaOf(written: string): Formula {
  const sign = /^\$(?!\$)/.test(written) ? 1 : 2;
  return { tex: written.slice(sign, -sign), display: /^(?:\$\$|\\\[)/.test(written) };
}

/** What text between the signs must hold, where the signs alone prove nothing. */
const NOTATION = /\\[a-z]|[=^]|(?<!\\)_[{\w]|\w\s*[+<>]\s*\w|^\s+[a-z]\s+$/i;
const COMMAND = /\\[a-z]{2}/i;
/** Words in a row, a word after a number, a command's option, or a variable's name. */
const WORDS =
  /\p{L}{3} +\p{L}{2}|\p{L}{2} +\p{L}{3}|^[\d.,]+\w?,? +\p{L}{2}|\s--?[a-z]{2}|^\s*[A-Z_]{4}/u;
/** Between two prices or two variables stands a piece that starts or ends in mid-air. */
const FRAGMENT = /^\s*[=*/,;:)]|(?<![\^_\\])[-+*/=,;:(["–—]\s*$|["\p{Script=Han}]|^\{\w+[}:]/u;

function isFormula(written: string, before = "", after = ""): boolean {
  const { tex, display } = formulaOf(written);
  if (!tex.trim()) return false;
  // Markdown also escapes plain brackets this way.
  if (written.startsWith("\\[")) return NOTATION.test(tex) || /^\s[^]*\s$/.test(tex);
  const plain = !COMMAND.test(tex) && (WORDS.test(tex) || FRAGMENT.test(tex));
  // As in `file\(s\)`, and the groups of sed and grep.
  if (written.startsWith("\\(")) {
    const inPattern = /[\w/^'*]/.test(before) || /\\\||\s-[a-z]{2}/.test(tex);
    return COMMAND.test(tex) || !(inPattern || /^\p{L}+ \p{L}{3}[\p{L} ]*$/u.test(tex));
  }
  if (before === "$" || after.startsWith("$") || /^ \p{Ll}{2,} $/u.test(tex)) return false;
  if (display) return /^\n[^]*\n\s*$/.test(tex) || /[=^]/.test(tex) || !plain;
  if (plain || /\w/.test(before) || /^(?!th\b)[\w{(]/.test(after)) return false;
  const [opens, closes] = [/^\s/.test(tex), /\s$/.test(tex)];
  return opens === closes && (!opens || NOTATION.test(tex));
}

function blockAt(source: string): RegExpExecArray | undefined {
  const found = BLOCK.exec(source);
  return found?.[1] && isFormula(found[1]) ? found : undefined;
}

/** Where a formula on lines of its own cuts this paragraph short. Models leave no empty line before one. */
function interruption(source: string): number | undefined {
  const end = source.indexOf("\n\n");
  const lines = source.slice(0, end < 0 ? undefined : end).matchAll(/\n(?= {0,3}(?:\$\$|\\\[))/g);
  for (const { index } of lines) if (blockAt(source.slice(index + 1))) return index + 1;
  return undefined;
}

export const escaped = (text: string) =>
  text.replace(/[&<>]/g, (sign) => `&#${sign.charCodeAt(0)};`);

/** A formula as it was written, which is what shows until it is typeset, or if it cannot be. */
export const placeholder = (written: string) => `<span class="formula">${escaped(written)}</span>`;

const written = (token: Tokens.Generic) => placeholder(token.raw.trim());

export const formulas: MarkedExtension = {
  extensions: [
    {
      name: "formulaBlock",
      level: "block",
      start: interruption,
      tokenizer(source) {
        const raw = blockAt(source)?.[0];
        return raw ? { type: "formulaBlock", raw } : undefined;
      },
      renderer: (token) => `<p>${written(token)}</p>`,
    },
    {
      name: "formula",
      level: "inline",
      start: (source) => /\$|\\[([]/.exec(source)?.index,
      tokenizer(source, earlier) {
        const raw = INLINE.exec(source)?.[0];
        if (!raw) return undefined;
        const after = source.slice(raw.length, raw.length + 3);
        const found = isFormula(raw, earlier.at(-1)?.raw.at(-1), after);
        return found ? { type: "formula", raw } : undefined;
      },
      renderer: written,
    },
  ],
  tokenizer: {
    // A lone `=` or `-` inside a formula does not underline a heading. False leaves it to the parser.
    lheading(source) {
      const end = interruption(source);
      return end === undefined || /\n *[-=]+ *\n/.test(source.slice(0, end)) ? false : undefined;
    },
  },
};
