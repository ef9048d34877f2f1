import { untrack } from "svelte";
import { commands, type Playbook } from "../../api";
import { Live, navigation } from "../../shared";
import { sharing } from "../../shared/team/sharing.svelte";
import { needsUser } from "../../shared/team/states";
import { sources } from "../sources/sources.svelte";
import { itemsOf, problemsOf } from "./groups";

/** What needs the user's attention. Finding out reads the whole library, so it is done on demand. */
export class Attention {
  /** Whether the view takes the place of the list. */
  shown = $state(false);

  readonly #playbooks: () => ReadonlyMap<string, Playbook> | undefined;
  readonly #concerns = new Live(
    true,
    async () => ({ read: this.#playbooks(), concerns: await commands.concerns() }),
    { topics: ["conversations", "search"] },
  );

  readonly load = this.#concerns.load;
  readonly failure = $derived(this.#concerns.failure?.message);
  /** Undefined until the library has been read. */
  readonly items = $derived.by(() => {
    const [concerns, playbooks] = [this.#concerns.value?.concerns, this.#playbooks()];
    return concerns && playbooks && itemsOf(concerns, (id) => playbooks.get(id));
  });
  /** What is wrong with each playbook that "Has problems" finds. */
  readonly problems = $derived(problemsOf(this.items ?? []));

  constructor(playbooks: () => ReadonlyMap<string, Playbook> | undefined) {
    this.#playbooks = playbooks;
  }

  /** Whether it was saved after the library was last read, which in a large one takes a while. */
  isOutdated({ id, revision }: Playbook): boolean {
    const read = this.#concerns.value?.read?.get(id);
    return read !== undefined && read.revision !== revision;
  }

  /** Also true of one whose row has a warning about sharing. */
  readonly hasProblems = ({ id, withdrawn }: Playbook): boolean => {
    const shared = sharing.shared.get(id);
    const isStuck = (shared && needsUser(shared)) || sharing.added.get(id)?.problem;
    return this.problems.has(id) || withdrawn || Boolean(isStuck);
  };

  /** Keeps this current while it is shown or `filtering`. Call it during a component's set-up. */
  follow(filtering: () => boolean): void {
    const wanted = $derived(navigation.view === "library" && (this.shown || filtering()));
    // Not every write to the library: typing keeps a draft several times a second.
    const inputs = $derived.by(() => {
      const playbooks = wanted && this.#playbooks();
      if (!playbooks) return null;
      const saved = [...playbooks.values()]
        .map((it) => [it.id, it.revision, it.enabled, it.withdrawn, it.description, it.surfaces])
        .map(String);
      return String([saved.sort(), sharing.toReview, sources.waiting.map(({ id }) => id)]);
    });
    $effect(() => (wanted ? this.#concerns.listen() : undefined));
    $effect(() => {
      if (inputs !== null) void untrack(this.load);
    });
  }
}
