import { SvelteMap, SvelteSet } from "svelte/reactivity";
import type { ItemChoice, OnConflict, PreviewItem } from "../api";

/** So many items must share a warning for it to be said once, above them all. */
const COMMON = 4;

/** What the user has decided about the items of one preview. */
export class Choices {
  readonly #unticked = new SvelteSet<number>();
  readonly #conflicts = new SvelteMap<number, OnConflict>();
  readonly #names = new SvelteMap<number, string>();

  constructor(readonly items: readonly PreviewItem[]) {}

  /** Null for an item that cannot be imported, or need not be. */
  isTicked(item: PreviewItem): boolean | null {
    if (item.state === "failed" || item.state === "unchanged") return null;
    if (this.#unticked.has(item.index)) return false;
    return !this.conflicts(item) || this.onConflict(item) !== "skip";
  }

  /** Ticking one whose name is taken keeps both, which loses nothing. */
  tick(item: PreviewItem, ticked: boolean): void {
    if (this.conflicts(item) && ticked !== this.isTicked(item)) {
      this.choose(item, ticked ? "rename" : "skip");
    } else if (ticked) this.#unticked.delete(item.index);
    else this.#unticked.add(item.index);
  }

  /** Under a new name it no longer does. */
  conflicts(item: PreviewItem): boolean {
    return item.state === "conflict" && this.#newName(item) === null;
  }

  onConflict({ index }: PreviewItem): OnConflict {
    return this.#conflicts.get(index) ?? "skip";
  }

  choose({ index }: PreviewItem, choice: OnConflict): void {
    this.#conflicts.set(index, choice);
    this.#unticked.delete(index);
  }

  /** As it stands in its field. */
  name(item: PreviewItem): string {
    return this.#names.get(item.index) ?? item.name ?? "";
  }

  rename({ index }: PreviewItem, name: string): void {
    this.#names.set(index, name);
  }

  get ticked(): PreviewItem[] {
    return this.items.filter((item) => this.isTicked(item));
  }

  get all(): ItemChoice[] {
    return this.items.map((item) => ({
      index: item.index,
      choice: this.onConflict(item),
      isLeftOut: this.#unticked.has(item.index),
      name: this.#newName(item),
    }));
  }

  #newName(item: PreviewItem): string | null {
    const name = this.name(item).trim();
    return name === item.name || !canBeName(name) ? null : name;
  }
}

export function canBeName(text: string): boolean {
  return /[\p{L}\p{N}]/u.test(text);
}

/** The warnings that many items have, each with how many. */
export function commonWarnings(items: readonly PreviewItem[]): [string, number][] {
  const counts: Record<string, number> = {};
  for (const warning of items.flatMap(({ warnings }) => warnings)) {
    counts[warning] = (counts[warning] ?? 0) + 1;
  }
  return Object.entries(counts).filter(([, count]) => count >= COMMON);
}
