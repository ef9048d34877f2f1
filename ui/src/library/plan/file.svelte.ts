import { commands, errorOf } from "../../api";
import type { Draft, DraftFile, FormPart, PlanForm, Problem } from "../../api";
import { coalesced, Queue } from "../../shared/sequence";
import { withLineFeeds } from "../drafts";
import type { Editor } from "../editor.svelte";

export const PLAN_FILE = "playbook.yaml";

/** A draft's playbook.yaml, as a form. What is typed goes into the draft, and the draft's changes come back. */
export class PlanFile {
  /** Null while it loads, and for a file that the form cannot hold. */
  form = $state<PlanForm | null>(null);
  /** Why there is no form, or why its last change is not in the draft. */
  failure = $state<string | null>(null);

  readonly #editor: Editor;
  /** Reads and writes take turns, so that each sees the draft as the last one left it. */
  readonly #queue = new Queue();
  #parts = $state.raw<FormPart[]>([]);
  /** What the form was read from. Every write starts from it, so a change that is taken back leaves no trace. */
  #base = "";
  /** The text that the form stands for now. */
  #text: string | null = null;
  /** The file as it is saved, or its absence. With that text back, the draft has no changes again. */
  #stored: { text: string; file: DraftFile | undefined } | null = null;

  readonly file = $derived.by(() => planFileOf(this.#editor.draft));
  readonly problems = $derived.by(() =>
    this.#editor.problems.filter(({ path }) => path === PLAN_FILE),
  );

  constructor(editor: Editor) {
    this.#editor = editor;
  }

  /** The problems on the lines of a key, or of one entry of its list. */
  problemsOf(key: string, index?: number | null): Problem[] {
    return this.problems.filter(({ line }) => {
      const part = this.#parts.findLast((part) => part.line <= (line ?? 0));
      return part?.key === key && (index === undefined || part.index === index);
    });
  }

  /** Takes in the draft's file, unless it says what the form does already. */
  readonly load = coalesced(() =>
    this.#queue.run(async () => {
      const { file } = this;
      try {
        const text = await textOf(file);
        if (file?.content.kind !== "text") this.#stored = { text, file };
        if (this.#text !== null && withLineFeeds(text) === withLineFeeds(this.#text)) return;
        const { form, parts } = await commands.readPlanForm(text);
        this.#base = this.#text = text;
        this.#parts = parts;
        this.form = form;
        this.failure = null;
      } catch (thrown) {
        this.form = this.#text = null;
        this.failure = errorOf(thrown).message;
      }
    }),
  );

  /** Puts the form into the draft. */
  readonly write = coalesced(() =>
    this.#queue.run(async () => {
      if (!this.form) return;
      try {
        const written = await commands.writePlanForm(this.#base, $state.snapshot(this.form));
        this.#parts = written.parts;
        this.failure = null;
        if (withLineFeeds(written.text) !== withLineFeeds(this.#text ?? ""))
          this.#put(written.text);
      } catch (thrown) {
        this.failure = errorOf(thrown).message;
      }
    }),
  );

  #put(text: string): void {
    this.#text = text;
    putPlanFile(
      this.#editor,
      this.#stored?.text === text ? this.#stored.file : withText(this.file, text),
    );
  }
}

export function withText(file: DraftFile | undefined, text: string): DraftFile {
  return {
    path: PLAN_FILE,
    executable: file?.executable ?? false,
    content: { kind: "text", text },
  };
}

/** Without a file, the draft's is removed. */
export function putPlanFile(editor: Editor, file: DraftFile | undefined): void {
  const { files } = editor.draft;
  const old = planFileOf(editor.draft);
  editor.change({
    files: files.toSpliced(old ? files.indexOf(old) : files.length, 1, ...(file ? [file] : [])),
  });
}

export function planFileOf(draft: Draft): DraftFile | undefined {
  return draft.files.find(({ path }) => path === PLAN_FILE);
}

export async function textOf(file: DraftFile | undefined): Promise<string> {
  const content = file?.content ?? { kind: "text", text: "" };
  if (content.kind === "text") return content.text;
  if (content.kind === "disk") throw new Error("It is copied in when you save. Save first.");
  const text = await commands.readStoredFile(content.hash);
  if (text === null) throw new Error("It is not plain text (UTF-8), or is too large to edit here.");
  return text;
}
