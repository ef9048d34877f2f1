import { commands, errorOf } from "../api";
import type { AppError, Draft, Opened, Playbook, Problem, Saved } from "../api";
import { isBlank, sameContent } from "./drafts";
import { coalesced, Queue } from "../shared";

/** The most typing, in milliseconds, that a crash can lose. */
const KEEP_INTERVAL = 400;

// One queue for all editors: a draft that is still being kept must land before it is saved,
// discarded or opened again.
const queue = new Queue();

export type Conflict = Extract<Saved, { kind: "conflict" }>;
export type Tab = "write" | "files" | "test" | "history";

/** One open playbook: what is saved, what was typed over it, and the way from one to the other. */
export class Editor {
  /** Null until the first save. */
  playbook = $state.raw<Playbook | null>(null);
  saved = $state.raw<Draft | null>(null);
  draft: Draft;
  conflict = $state.raw<Conflict | null>(null);
  /** Why the draft could not be kept or saved. */
  failure = $state.raw<AppError | null>(null);
  saving = $state(false);
  tab = $state<Tab>("write");
  #problems = $state.raw<Problem[]>([]);
  #submitted = $state(false);
  #nameFromTitle = $state("");

  readonly id: string;
  readonly dirty = $derived.by(() =>
    this.saved ? !sameContent(this.draft, this.saved) : !isBlank(this.draft),
  );
  /** Whether somebody else saved since the draft was begun. */
  readonly outdated = $derived.by(() => this.saved !== null && this.saved.base !== this.draft.base);
  readonly trashed = $derived((this.playbook?.trashedAt ?? null) !== null);
  /** Whether it is someone else's, added from public. */
  readonly added = $derived(Boolean(this.playbook?.owner));
  readonly readOnly = $derived(this.trashed || this.added);
  /** The name that saving would give it. Empty while there is nothing to make one from. */
  readonly name = $derived.by(() => this.draft.name || this.#nameFromTitle);
  readonly problems = $derived.by(() =>
    this.#problems.filter(({ field, severity, line }) => {
      // An imported note has no line for its name, and the one that the library gave it serves.
      if (field === "name" && severity === "warning" && line === null) return false;
      // A description may be left out.
      if (field === "description") return this.draft.description.trim() !== "";
      // Until Save is tried, the fields of a new playbook that are still empty are not faults.
      if (this.playbook || this.#submitted || field === "file") return true;
      return Boolean(this.draft[field] || (field === "name" && this.draft.title));
    }),
  );

  #timer: ReturnType<typeof setTimeout> | undefined;
  /** The draft that the library holds for this playbook, if any. */
  #kept: Draft | null;

  constructor(opened: Opened) {
    const draft = opened.draft ?? opened.saved;
    if (!draft) throw new Error("This playbook is no longer in the library.");
    this.id = draft.id;
    this.draft = $state.raw(draft);
    this.playbook = opened.playbook;
    this.saved = opened.saved;
    this.#kept = opened.draft;
    void this.#followTitle();
    void this.#check();
  }

  static async open(id: string): Promise<Editor> {
    return new Editor(await queue.run(() => commands.openPlaybook(id)));
  }

  static async create(): Promise<Editor> {
    return new Editor({ playbook: null, saved: null, draft: await commands.newDraft() });
  }

  change(patch: Partial<Draft>): void {
    this.draft = { ...this.draft, ...patch };
    this.failure = null;
    if ("title" in patch || "name" in patch) void this.#followTitle();
    // Not reset by later keys, or steady typing would never be kept.
    this.#timer ??= setTimeout(() => {
      void this.flush();
    }, KEEP_INTERVAL);
  }

  /**
   * Gives it the name nearest to `text`, such as green-tea for "Green Tea". Without any text, a
   * saved playbook keeps its name, and a new one's follows from its title.
   */
  rename(text: string): Promise<void> {
    return queue.run(async () => {
      try {
        // Text with no letter or digit stays, for the check to say what is wrong with it.
        const name = text.trim() && ((await commands.nameForTitle(text)) ?? text);
        this.change({ name: name || (this.saved?.name ?? "") });
      } catch (thrown) {
        this.failure = errorOf(thrown);
      }
    });
  }

  /** Keeps the draft in the library now. False if that failed, so that leaving would lose it. */
  flush(): Promise<boolean> {
    if (this.#timer !== undefined) void this.#check();
    clearTimeout(this.#timer);
    this.#timer = undefined;
    return queue.run(async () => {
      const draft = this.dirty ? this.draft : null;
      if (draft === this.#kept) return true;
      try {
        await (draft ? commands.keepDraft(draft) : commands.discardDraft(this.id));
        this.#kept = draft;
        return true;
      } catch (thrown) {
        this.failure = errorOf(thrown);
        return false;
      }
    });
  }

  /** Saves the draft. Null if that failed, and then `failure` says why. */
  async save(): Promise<Saved | null> {
    if (this.saving) return null;
    this.saving = this.#submitted = true;
    this.failure = this.conflict = null;
    try {
      return await queue.run(() => this.#save());
    } catch (thrown) {
      this.failure = errorOf(thrown);
      return null;
    } finally {
      await Promise.all([this.flush(), this.#check()]);
      this.saving = false;
    }
  }

  /** Ends a conflict by saving the draft on top of the other side's revision. */
  keepMine(conflict: Conflict): Promise<Saved | null> {
    this.draft = { ...this.draft, base: conflict.head };
    return this.save();
  }

  /** Goes back to what is saved. Returns the draft that was dropped, for an undo. */
  async discard(): Promise<Draft> {
    const dropped = this.draft;
    this.draft = this.saved ?? { ...(await commands.newDraft()), id: this.id };
    this.failure = this.conflict = null;
    await Promise.all([this.flush(), this.#followTitle(), this.#check()]);
    return dropped;
  }

  /** Takes in what others wrote. It replaces the draft only if nothing was typed over it. */
  readonly refresh = coalesced(() =>
    queue.run(async () => {
      if (!this.playbook) return;
      const { playbook, saved } = await this.#reopen();
      const untouched = !this.dirty || (saved !== null && sameContent(this.draft, saved));
      this.playbook = playbook;
      if (!saved) {
        // Purged elsewhere. What was typed lives on as a playbook that is not saved yet.
        if (untouched) return;
        this.saved = null;
        this.change({ base: null });
      } else if (saved.base !== this.saved?.base || saved.name !== this.saved.name) {
        this.saved = saved;
        if (untouched) this.draft = saved;
        void this.#check();
      }
    }),
  );

  async #reopen(): Promise<Opened> {
    try {
      return await commands.openPlaybook(this.id);
    } catch (thrown) {
      if (errorOf(thrown).code !== "not-found") throw thrown;
      return { playbook: null, saved: null, draft: null };
    }
  }

  async #save(): Promise<Saved> {
    const sent = this.draft;
    const result = await commands.saveDraft(sent);
    if (result.kind === "conflict") {
      this.conflict = result;
      return result;
    }
    this.#kept = null;
    const { saved } = await commands.openPlaybook(this.id);
    this.playbook = result.playbook;
    this.saved = saved;
    if (saved && this.draft === sent) {
      this.draft = saved;
    } else if (!result.merged) {
      // Typing went on during the save. After a merge the old base stays, or the next save
      // would quietly undo the other side's lines, which this draft has never held.
      const { revision, name } = result.playbook;
      this.draft = { ...this.draft, base: revision, name: this.draft.name || name };
    }
    return result;
  }

  readonly #followTitle = coalesced(async () => {
    const { name, title } = this.draft;
    if (name) return;
    try {
      this.#nameFromTitle = (title && (await commands.nameForTitle(title))) ?? "";
    } catch (thrown) {
      this.failure = errorOf(thrown);
    }
  });

  readonly #check = coalesced(async () => {
    // Its faults are not the user's to mend.
    if (this.added) return;
    try {
      this.#problems = await commands.checkDraft(this.draft);
    } catch (thrown) {
      this.failure = errorOf(thrown);
    }
  });
}
