import { SvelteMap } from "svelte/reactivity";
import { commands, errorOf, type StepAnswer } from "../../api";
import { toasts } from "../index";

/** What was typed at a step and is not sent yet. It outlives a look at another run. */
export const drafts = new SvelteMap<string, string>();

/** What a person does at the steps of one run. */
export class RunActions {
  /** The secrets that are being asked for, and what waits for them. */
  asking = $state.raw<{ names: string[]; settle: (given: boolean) => void } | null>(null);
  /** The step at which a note or a question is being written. */
  writing = $state.raw<{ index: number; kind: "note" | "question" } | null>(null);
  /** The step whose command was asked for here, and has not ended. */
  commanding = $state<number | null>(null);

  constructor(readonly id: string) {}

  /** False if the user would not give a secret that it needs. */
  answer(index: number, answer: StepAnswer): Promise<boolean> {
    return this.#withSecrets(() => commands.answerStep(this.id, index, answer));
  }

  async resume(): Promise<void> {
    await toasts.attempt(() => this.#withSecrets(() => commands.resumeRun(this.id)));
  }

  async undo(index: number): Promise<void> {
    await toasts.attempt(() => this.answer(index, { kind: "undo" }));
  }

  async runCommand(index: number, command: number): Promise<void> {
    if (this.commanding !== null) return;
    this.commanding = index;
    await toasts.attempt(() =>
      this.#withSecrets(() => commands.runStepCommand(this.id, index, command)),
    );
    this.commanding = null;
  }

  /** Without `paths`, the user picks them. */
  async attach(index: number, paths?: string[]): Promise<void> {
    await toasts.attempt(async () => {
      const files = paths ?? (await commands.pickPaths("files"));
      if (files.length > 0)
        await this.#withSecrets(() => commands.addStepNote(this.id, index, "", files));
    });
  }

  async paste(index: number): Promise<void> {
    const paste = async () => {
      if (!(await commands.pasteIntoStep(this.id, index)))
        toasts.show("The clipboard holds no picture. Take a screenshot, and paste again.");
    };
    await toasts.attempt(() => this.#withSecrets(paste));
  }

  /** False if the user would not give a secret that must be kept out of it. */
  write(index: number, kind: "note" | "question", words: string): Promise<boolean> {
    return this.#withSecrets(() =>
      kind === "note"
        ? commands.addStepNote(this.id, index, words, [])
        : commands.askAboutStep(this.id, index, words),
    );
  }

  async #withSecrets(work: () => Promise<unknown>): Promise<boolean> {
    try {
      await work();
      return true;
    } catch (thrown) {
      if (errorOf(thrown).code !== "secret-needed") throw thrown;
    }
    const names = await commands.missingSecrets(this.id);
    const given = await new Promise<boolean>((settle) => (this.asking = { names, settle }));
    this.asking = null;
    if (given) await work();
    return given;
  }
}
