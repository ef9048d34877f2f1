import { commands } from "../../api";
import { keyed, Live } from "../../shared";
import { isSource, SORTS, type Criterion, type Sort } from "./arrange";

const SORT_KEY = "library:sort";

function rememberedSort(): Sort {
  const sort = localStorage.getItem(SORT_KEY) ?? "";
  return Object.hasOwn(SORTS, sort) ? (sort as Sort) : "name";
}

/** The chosen order and filters. Only the order is remembered: a forgotten filter looks like loss. */
export class Arrangement {
  criteria = $state.raw<readonly Criterion[]>([]);
  #sort = $state(rememberedSort());
  readonly #facts = new Live(true, async () =>
    keyed(await commands.playbookFacts(), (it) => it.id),
  );

  readonly #needsFacts = $derived(
    this.#sort === "used" || this.#sort === "uses" || this.criteria.some(isSource),
  );
  readonly facts = $derived(this.#facts.value);
  readonly failure = $derived(this.#needsFacts ? this.#facts.failure?.message : undefined);

  get sort(): Sort {
    return this.#sort;
  }

  set sort(sort: Sort) {
    this.#sort = sort;
    localStorage.setItem(SORT_KEY, sort);
  }

  /** Reads each playbook's source and uses, if the order or a filter asks for them. */
  async load(): Promise<void> {
    if (this.#needsFacts) await this.#facts.load();
  }
}
