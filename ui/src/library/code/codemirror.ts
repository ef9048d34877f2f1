/** All that touches CodeMirror, in a module that is loaded when the first editor opens. */
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { markdownKeymap, markdownLanguage } from "@codemirror/lang-markdown";
import { setDiagnostics } from "@codemirror/lint";
import { Annotation, Compartment, EditorState } from "@codemirror/state";
import * as cm from "@codemirror/view";
import { withLineFeeds } from "../drafts";
import type { Mark } from "./marks";
import { splice } from "./splice";
import { theme } from "./theme";

interface Options {
  text: string;
  label: string;
  placeholder: string;
  markdown: boolean;
  onchange: (text: string) => void;
}

/** Marks a change that came from the library, so it is not reported back as typing. */
const external = Annotation.define<true>();

const autoDirection = cm.Decoration.line({ attributes: { dir: "auto" } });

/** Lets every line in view take its direction from its own text. */
const lineDirections = [
  cm.EditorView.perLineTextDirection.of(true),
  cm.EditorView.decorations.of((view) => {
    const lines = [];
    for (let at = view.viewport.from; at <= view.viewport.to;) {
      const line = view.state.doc.lineAt(at);
      lines.push(autoDirection.range(line.from));
      at = line.to + 1;
    }
    return cm.Decoration.set(lines);
  }),
];

const argumentMatcher = new cm.MatchDecorator({
  regexp: /\$ARGUMENTS(\[\d+\])?|\$\{CLAUDE_SKILL_DIR\}/g,
  decoration: cm.Decoration.mark({ class: "cm-argument" }),
});

const argumentMarks = cm.ViewPlugin.define(
  (view) => ({
    marks: argumentMatcher.createDeco(view),
    update(update: cm.ViewUpdate) {
      this.marks = argumentMatcher.updateDeco(update, this.marks);
    },
  }),
  { decorations: (plugin) => plugin.marks },
);

export class CodeView {
  readonly #view: cm.EditorView;
  readonly #readOnly = new Compartment();
  /** The text as its owner last saw it, which tells an echo from a real change. */
  #text: string;

  constructor(parent: HTMLElement, options: Options) {
    this.#text = options.text;
    this.#view = new cm.EditorView({
      parent,
      doc: options.text,
      extensions: [
        options.markdown
          ? [markdownLanguage, cm.keymap.of(markdownKeymap), argumentMarks, lineDirections]
          : cm.lineNumbers(),
        history(),
        cm.keymap.of([...defaultKeymap, ...historyKeymap]),
        cm.highlightSpecialChars(),
        cm.placeholder(options.placeholder),
        cm.EditorView.lineWrapping,
        cm.EditorView.contentAttributes.of({ "aria-label": options.label, tabindex: "0" }),
        cm.EditorView.updateListener.of(({ transactions, state }) => {
          if (!transactions.some((each) => each.docChanged && !each.annotation(external))) return;
          this.#text = state.doc.toString();
          options.onchange(this.#text);
        }),
        this.#readOnly.of([]),
        theme,
      ],
    });
  }

  setText(text: string): void {
    if (text === this.#text) return;
    this.#text = text;
    const changes = splice(this.#view.state.doc.toString(), withLineFeeds(text));
    this.#view.dispatch({ changes, annotations: external.of(true) });
  }

  setReadOnly(readOnly: boolean): void {
    this.#view.dispatch({ effects: this.#readOnly.reconfigure(EditorState.readOnly.of(readOnly)) });
  }

  setMarks(marks: readonly Mark[]): void {
    const diagnostics = marks.map(({ line, severity, message }) => {
      const { from, to } = this.#line(line);
      return { from, to, severity, message };
    });
    this.#view.dispatch(setDiagnostics(this.#view.state, diagnostics));
  }

  focus(line: number | null): void {
    if (line !== null) {
      const anchor = this.#line(line).from;
      const effects = cm.EditorView.scrollIntoView(anchor, { y: "center" });
      this.#view.dispatch({ selection: { anchor }, effects });
    }
    this.#view.focus();
  }

  destroy(): void {
    this.#view.destroy();
  }

  /** A check may answer after its line was deleted. */
  #line(number: number) {
    const { doc } = this.#view.state;
    return doc.line(Math.min(Math.max(number, 1), doc.lines));
  }
}
