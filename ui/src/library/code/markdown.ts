import { markdownKeymap, markdownLanguage } from "@codemirror/lang-markdown";
import { syntaxTree } from "@codemirror/language";
import { Decoration, EditorView, keymap, MatchDecorator, ViewPlugin } from "@codemirror/view";
import type { ViewUpdate } from "@codemirror/view";

const PROSE_LINE = Decoration.line({ attributes: { dir: "auto" } });
const ALIGNED_LINE = Decoration.line({ class: "cm-aligned" });
const ALIGNED_BLOCKS = new Set(["FencedCode", "CodeBlock", "Table"]);

/** Prose takes its direction from its own text; code and tables get columns that line up. */
const lineStyles = EditorView.decorations.of(({ state, viewport }) => {
  const aligned: { from: number; to: number }[] = [];
  syntaxTree(state).iterate({
    ...viewport,
    enter: ({ name, from, to }) => void (ALIGNED_BLOCKS.has(name) && aligned.push({ from, to })),
  });
  const styles = [];
  for (let at = viewport.from; at <= viewport.to;) {
    const line = state.doc.lineAt(at);
    const inBlock = aligned.some(({ from, to }) => from <= line.to && line.from < to);
    styles.push((inBlock ? ALIGNED_LINE : PROSE_LINE).range(line.from));
    at = line.to + 1;
  }
  return Decoration.set(styles);
});

const argumentMatcher = new MatchDecorator({
  regexp: /\$ARGUMENTS(\[\d+\])?|\$\{CLAUDE_SKILL_DIR\}/g,
  decoration: Decoration.mark({ class: "cm-argument" }),
});

const argumentMarks = ViewPlugin.define(
  (view) => ({
    marks: argumentMatcher.createDeco(view),
    update(update: ViewUpdate) {
      this.marks = argumentMatcher.updateDeco(update, this.marks);
    },
  }),
  { decorations: (plugin) => plugin.marks },
);

export const markdown = [
  markdownLanguage,
  keymap.of(markdownKeymap),
  EditorView.perLineTextDirection.of(true),
  lineStyles,
  argumentMarks,
];
