import { commands, type RunSummary } from "../api";
import { deleteWithUndo, Live } from "../shared";
import { isOver } from "../shared/run/words";

/** Every run, for the Runs view and the mark on the rail. */
class Runs {
  /** The id of the run that the detail pane shows. */
  selected = $state<string | null>(null);

  // An approval is its turn's, so only the turns' topic says that one has come or gone.
  readonly #all = new Live(true, () => commands.listRuns(), {
    topics: ["runs", "conversations"],
    matters: (topic): boolean => topic === "runs" || this.#anyRunning,
  });
  readonly failure = $derived(this.#all.failure?.message);

  /** Those under way and then the rest, each newest first. Null until they have loaded. */
  readonly list = $derived(
    this.#all.value?.toSorted((a, b) => Number(isOver(a)) - Number(isOver(b))) ?? null,
  );
  readonly waiting = $derived(this.list?.filter(({ needsYou }) => needsYou).length ?? 0);

  readonly refresh = this.#all.load;

  /** Keeps the list current. Returns the function that stops it. */
  watch(): () => void {
    return this.#all.follow();
  }

  /** A run under way is paused meanwhile, so that Undo gives back one that can go on. */
  async delete(run: RunSummary): Promise<void> {
    const { id } = run;
    if (run.status === "running") await commands.pauseRun(id);
    const place = this.list?.findIndex((other) => other.id === id) ?? 0;
    const others = this.list?.filter((other) => other.id !== id) ?? [];
    // First, so that its pane does not ask for a run that is gone.
    if (this.selected === id) this.selected = (others[place] ?? others.at(-1))?.id ?? null;
    await deleteWithUndo({ kind: "run", id }, "Run deleted", async () => {
      await this.refresh();
      this.selected = id;
    });
    await this.refresh();
  }

  get #anyRunning(): boolean {
    return this.#all.value?.some(({ status }) => status === "running") ?? false;
  }
}

export const runs = new Runs();
