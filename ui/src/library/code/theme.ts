import { HighlightStyle, syntaxHighlighting } from "@codemirror/language";
import { EditorView } from "@codemirror/view";
import { tags } from "@lezer/highlight";

const underline = (tone: "danger" | "warning") => ({
  background: `var(--${tone}-soft)`,
  borderBottom: `2px dotted var(--${tone})`,
});

const chrome = EditorView.theme({
  "&": { height: "100%" },
  "&.cm-focused": { outline: "none" },
  ".cm-scroller": { font: "inherit" },
  ".cm-content": { padding: "var(--space-4) 0 var(--space-6)", caretColor: "var(--accent-text)" },
  ".cm-line": { padding: "0 var(--inset)" },
  ".cm-aligned": { font: "var(--text-sm) / 1.7 var(--font-mono)", fontVariantLigatures: "none" },
  // The caret is as tall as its line, so a placeholder of several lines overflows the first.
  ".cm-placeholder": { height: "1lh", color: "var(--text-muted)" },
  ".cm-specialChar": { color: "var(--danger)" },
  ".cm-gutters": { border: "none", background: "var(--bg)", color: "var(--text-muted)" },
  ".cm-lineNumbers .cm-gutterElement": { minWidth: "40px" },
  ".cm-argument, .cm-argument *": { color: "var(--accent-text)" },
  ".cm-argument": { borderRadius: "4px", padding: "1px 3px", background: "var(--accent-soft)" },
  ".cm-lintRange-error": underline("danger"),
  ".cm-lintRange-warning": underline("warning"),
  ".cm-tooltip": {
    maxWidth: "420px",
    overflow: "hidden",
    border: "none",
    borderRadius: "var(--radius)",
    background: "var(--bg-raised)",
    boxShadow: "var(--shadow-large)",
    font: "var(--text-sm) / 1.5 var(--font)",
  },
  ".cm-diagnostic": { padding: "6px 10px", borderLeftWidth: "3px" },
  ".cm-diagnostic-error": { borderLeftColor: "var(--danger)" },
  ".cm-diagnostic-warning": { borderLeftColor: "var(--warning)" },
});

const markdown = HighlightStyle.define([
  { tag: tags.heading1, fontSize: "1.25em", fontWeight: "650" },
  { tag: tags.heading2, fontSize: "1.1em", fontWeight: "650" },
  { tag: [tags.heading, tags.strong], fontWeight: "650" },
  { tag: tags.emphasis, fontStyle: "italic" },
  { tag: tags.strikethrough, textDecoration: "line-through" },
  { tag: [tags.link, tags.url], color: "var(--accent-text)" },
  { tag: tags.quote, color: "var(--text-soft)" },
  {
    tag: tags.monospace,
    fontFamily: "var(--font-mono)",
    fontSize: "var(--text-sm)",
    color: "var(--text-soft)",
  },
  {
    tag: [tags.processingInstruction, tags.contentSeparator, tags.labelName, tags.comment],
    color: "var(--text-muted)",
  },
]);

export const theme = [chrome, syntaxHighlighting(markdown)];
