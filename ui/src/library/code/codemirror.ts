/** The way into CodeMirror, which is loaded when the first editor opens. */
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { setDiagnostics } from "@codemirror/lint";
import { Annotation, Compartment, EditorState } from "@codemirror/state";
import * as cm from "@codemirror/view";
import { withLineFeeds } from "../drafts";
import { markdown } from "./markdown";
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
        options.markdown ? markdown : cm.lineNumbers(),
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
