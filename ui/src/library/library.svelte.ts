import { commands, errorOf, type Draft, type Filter, type Playbook, type TagCount } from "../api";
import { coalesced, keyed, toasts } from "../shared";
import { Attention } from "./attention/attention.svelte";
import { Editor } from "./editor.svelte";
import { filtered, sorted, type Criterion, type Sort } from "./list/arrange";
import { Arrangement } from "./list/arrangement.svelte";
import { isMany, only, within, type Selection } from "./selection";

/** A line of the list: a playbook, or a draft that was never saved. */
export type Row = Playbook | Draft;

export function isSaved(row: Row): row is Playbook {
  return "revision" in row;
}

/** Whether it is someone else's, added from the team. */
export function isAdded(row: Row): boolean {
  return isSaved(row) && row.owner !== null;
}

/** While a search is typed faster than this, its best match is selected but not yet opened. */
const TYPING_MS = 120;

export const UNFILTERED: Filter = { query: "", tag: null, trashed: false };

/** How far some work on many playbooks has come. */
export class Batch {
  done = $state(0);
  cancelled = false;

  constructor(readonly total: number) {}
}

/** The list, what is selected in it, and the editor that is open beside it. */
export class Library {
  tab = $state<"active" | "public">("active");
  filter = $state.raw(UNFILTERED);
  /** The filter that `rows` answer. Null until the first load. */
  listed = $state.raw<Filter | null>(null);
  tags = $state.raw<TagCount[]>([]);
  #failure = $state<string | null>(null);
  readonly arrangement = new Arrangement();
  readonly attention: Attention = new Attention(() => this.#loaded?.byId);
  readonly seeksProblems = $derived(this.arrangement.criteria.includes("problems"));
  readonly listFailure = $derived(
    this.#failure ?? this.arrangement.failure ?? (this.seeksProblems && this.attention.failure),
  );

  selection = $state.raw<Selection>(only(null));
  /** Whether the actions for a selection stand in place of the open playbook. */
  readonly selecting = $derived(isMany(this.selection));
  editor = $state.raw<Editor | null>(null);
  openFailure = $state<string | null>(null);
  /** Whether a narrow window shows the detail rather than the list. */
  detailShown = $state(false);
  /** Playbooks that wait for the user to agree to erase them. */
  purging = $state.raw<string[] | null>(null);
  /** Work on many playbooks. While it lasts, the list does not reload for each of them. */
  batch = $state.raw<Batch | null>(null);

  /** The whole library or the whole trash, by id and in order. A search only picks from it. */
  #loaded = $state.raw<{ trashed: boolean; byId: ReadonlyMap<string, Playbook> } | null>(null);
  /** Whether `#loaded` may have missed a write. */
  #stale = true;
  /** What the search and the tag find, with the best match first. */
  #found = $state.raw<Playbook[]>([]);
  #drafts = $state.raw<Draft[]>([]);
  /** A new playbook, which the library knows nothing of until something is typed into it. */
  #created: Editor | null = null;
  #showing = Promise.resolve();
  #opening: ReturnType<typeof setTimeout> | undefined;

  readonly #playbooks = $derived.by(() => {
    if (this.listed?.trashed) return this.#found;
    const { criteria, sort, facts } = this.arrangement;
    const kept = filtered(this.#found, criteria, facts, this.attention.hasProblems);
    const rows = this.listed?.query.trim() ? kept : sorted(kept, sort, facts);
    return [...rows.filter((row) => !isAdded(row)), ...rows.filter(isAdded)];
  });
  /** Whether a search, a tag or a filter may hide some playbooks. */
  readonly narrowed = $derived(
    Boolean(this.listed?.query || this.listed?.tag) || this.arrangement.criteria.length > 0,
  );
  readonly total = $derived(this.#loaded?.byId.size ?? 0);

  readonly rows = $derived.by((): Row[] => {
    if (this.listed?.trashed || this.narrowed) return this.#playbooks;
    const { editor } = this;
    const open = editor && !editor.saved ? [editor.draft] : [];
    const drafts = this.#drafts.map((draft) => open.find(({ id }) => id === draft.id) ?? draft);
    const unsaved = [...open.filter((draft) => !drafts.includes(draft)), ...drafts];
    // Just after a first save, one id is briefly both a draft and a playbook.
    const isNew = (draft: Draft) => !this.#loaded?.byId.has(draft.id);
    return [...unsaved.filter(isNew), ...this.#playbooks];
  });
  readonly order = $derived(this.rows.map((row) => row.id));

  /** Loads the list again. */
  reload(): Promise<void> {
    this.#stale = true;
    return this.#list();
  }

  /** Finds it also if the list does not show it. */
  find(id: string): Playbook | undefined {
    return this.#loaded?.byId.get(id);
  }

  /** The other playbooks that have this one's name. */
  namesakesOf({ id, name }: Playbook): Playbook[] {
    const all = [...(this.#loaded?.byId.values() ?? [])];
    return all.filter((other) => other.name === name && other.id !== id);
  }

  /** Makes the rows answer the filter. A keystroke costs only the ids of what it finds. */
  readonly #list = coalesced(async () => {
    const { filter } = this;
    const { query, tag, trashed } = filter;
    try {
      if (this.#stale || this.#loaded?.trashed !== trashed) await this.#load(trashed);
      const found = query.trim() || tag ? await commands.searchPlaybooks(filter) : null;
      const byId = this.#loaded?.byId;
      this.#found = found?.flatMap((id) => byId?.get(id) ?? []) ?? [...(byId?.values() ?? [])];
      this.listed = filter;
      this.#failure = null;
    } catch (thrown) {
      this.#stale = true;
      this.#failure = errorOf(thrown).message;
    }
  });

  async #load(trashed: boolean): Promise<void> {
    this.#stale = false;
    let all: Playbook[];
    [all, this.#drafts, this.tags] = await Promise.all([
      commands.listPlaybooks({ ...UNFILTERED, trashed }),
      commands.listNewDrafts(),
      commands.listTags(),
      this.arrangement.load(),
    ]);
    this.#loaded = { trashed, byId: keyed(all, ({ id }) => id) };
  }

  /** Takes in a write to the library, by this process or another. */
  async refresh(): Promise<void> {
    if (this.batch) return;
    const { editor } = this;
    const wasTrashed = editor?.trashed;
    await Promise.all([this.reload(), editor?.refresh()]);
    const open = editor !== null && editor.id === this.selection.current && !editor.dirty;
    const left = open && editor.saved && (!editor.playbook || editor.trashed !== wasTrashed);
    if (left || this.selection.current === null) {
      if (this.tab === "active") this.detailShown = false;
      await this.select(only(this.order[0] ?? null));
    }
    const { tag } = this.filter;
    if (tag !== null && !this.tags.some(({ name }) => name === tag)) await this.show({ tag: null });
  }

  /** Changes the filter, and selects the best match unless the open playbook should stay. */
  show(change: Partial<Filter>): Promise<void> {
    return (this.#showing = this.#show(change));
  }

  /** Goes to the top of the new order, unless the user is making a selection. */
  async sortBy(sort: Sort): Promise<void> {
    this.arrangement.sort = sort;
    await this.arrangement.load();
    if (!this.selecting) await this.select(only(this.order[0] ?? null));
  }

  async filterBy(criteria: readonly Criterion[], change: Partial<Filter> = {}): Promise<void> {
    this.arrangement.criteria = criteria;
    await this.arrangement.load();
    await this.show(change);
  }

  /** Leaves the search and the filters behind, and shows one of the three lists. */
  goTo(list: "all" | "trash" | "attention"): Promise<void> {
    this.tab = "active";
    this.attention.shown = list === "attention";
    this.arrangement.criteria = [];
    return this.show({ ...UNFILTERED, trashed: list === "trash" });
  }

  /** Call it when the rows have changed. */
  async keepSelectionListed(): Promise<void> {
    if (this.batch) return;
    if (this.selecting) await this.select(within(this.selection, this.order));
    else if (this.selection.current === null) await this.select(only(this.order[0] ?? null));
  }

  /** Waits until the editor is that of the last search or key press. */
  async settled(): Promise<void> {
    await this.#showing;
    await this.#openCurrent();
  }

  async #show(change: Partial<Filter>): Promise<void> {
    const filter = (this.filter = { ...this.filter, ...change });
    await this.#list();
    if (filter !== this.filter) return;
    const { current } = this.selection;
    const stays = !filter.query && current !== null && this.order.includes(current);
    const selection = only(stays ? current : (this.order[0] ?? null));
    if (!filter.query) return this.select(selection);
    this.selection = selection;
    clearTimeout(this.#opening);
    this.#opening = setTimeout(this.#openCurrent, TYPING_MS);
  }

  async select(selection: Selection): Promise<void> {
    this.selection = selection;
    await this.#openCurrent();
  }

  /** Opens a playbook wherever it is, and makes the list show it. */
  async reveal(id: string): Promise<void> {
    this.tab = "active";
    await this.select(only(id));
    this.detailShown = true;
    const trashed = this.editor?.trashed ?? false;
    await this.reload();
    if (this.order.includes(id)) return;
    this.filter = { ...UNFILTERED, trashed };
    this.arrangement.criteria = [];
    if (trashed) this.attention.shown = false;
    await this.reload();
  }

  async create(): Promise<void> {
    this.#created = await Editor.create();
    this.filter = UNFILTERED;
    this.attention.shown = false;
    await this.reveal(this.#created.id);
  }

  /** Coalesced, so that holding an arrow key opens only as many playbooks as there is time for. */
  readonly #openCurrent = coalesced(async () => {
    const id = this.selection.current;
    const leaving = this.editor;
    if (leaving?.id === id) return;
    let next: Editor | null = null;
    let failure: string | null = null;
    try {
      if (id !== null) next = this.#created?.id === id ? this.#created : await Editor.open(id);
    } catch (thrown) {
      failure = errorOf(thrown).message;
    }
    if (this.#created === next) this.#created = null;
    if (leaving && !(await leaving.flush())) {
      this.selection = only(leaving.id);
      toasts.error("Your changes could not be kept. Fix or discard them before you leave.");
      return;
    }
    this.editor = next;
    this.openFailure = failure;
    if (id === null && this.tab === "active") this.detailShown = false;
    // The row of a draft that was never saved showed the editor's text until now.
    if (leaving && !leaving.saved) await this.reload();
  });
}
