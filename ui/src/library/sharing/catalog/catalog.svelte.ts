import { commands, errorOf, type Listed } from "../../../api";
import { keyed } from "../../../shared";
import { sharing } from "../../../shared/team/sharing.svelte";

/** A pause in typing, after which the server is asked. */
const PAUSE_MS = 150;

/** The pages of the catalog that have been seen for one search, and the entry that is open. */
export class Catalog {
  entries = $state.raw<Listed[]>([]);
  /** The search that `entries` answer. Null until the first page has come. */
  listed = $state<string | null>(null);
  /** Why this is the catalog as last seen, if it is. */
  offline = $state<string | null>(null);
  failure = $state<string | null>(null);
  loading = $state(false);
  total = $state(0);

  #chosen = $state<string | null>(null);
  #query = "";
  #next: string | null = null;
  #timer: ReturnType<typeof setTimeout> | undefined;
  /** Counts requests, so that a slow page cannot follow the results of a later search. */
  #generation = 0;

  /** The added playbooks, by their public ids. */
  readonly added = $derived(keyed([...sharing.added.values()], ({ publicId }) => publicId));
  /** How many are left to add. One that was just added keeps its row, so that nothing jumps. */
  readonly count = $derived(
    this.listed === null
      ? null
      : this.total - this.entries.filter(({ id }) => this.added.has(id)).length,
  );
  readonly current = $derived(
    this.entries.find(({ id }) => id === this.#chosen) ?? this.entries[0],
  );

  choose(id: string): void {
    this.#chosen = id;
  }

  search(query: string): void {
    this.#query = query;
    this.#cancel();
    this.loading = true;
    this.#timer = setTimeout(() => void this.reload(), PAUSE_MS);
  }

  /** Loads the first page again. */
  reload(): Promise<void> {
    return this.#load(null);
  }

  /** Loads the next page, if there is one. After a failure only `retry` does. */
  async more(): Promise<void> {
    if (this.#next !== null && !this.loading && !this.failure) await this.#load(this.#next);
  }

  retry(): Promise<void> {
    return this.#load(this.#next);
  }

  /** Forgets what another account or server showed. */
  clear(): void {
    this.#cancel();
    this.entries = [];
    this.total = 0;
    this.loading = false;
    this.listed = this.offline = this.failure = null;
  }

  #cancel(): void {
    clearTimeout(this.#timer);
    this.#generation++;
    this.#next = null;
  }

  async #load(after: string | null): Promise<void> {
    this.#cancel();
    const [generation, query] = [this.#generation, this.#query];
    this.loading = true;
    try {
      const page = await commands.catalog({ query, addable: true, after });
      if (generation !== this.#generation) return;
      const before = after === null ? [] : this.entries;
      // A rename between two pages can put one playbook on both.
      const seen = keyed(before, ({ id }) => id);
      this.entries = [...before, ...page.entries.filter(({ id }) => !seen.has(id))];
      if (after === null) this.total = page.total;
      this.#next = page.next;
      this.listed = query;
      this.offline = page.offline;
      this.failure = null;
    } catch (thrown) {
      if (generation !== this.#generation) return;
      if (after === null) this.clear();
      this.#next = after;
      this.failure = errorOf(thrown).message;
    }
    this.loading = false;
  }
}
