import { channel, commands, errorOf, Job, type DownloadEvent, type SearchModel } from "../../api";
import { Live } from "../live.svelte";
import { coalesced } from "../sequence";

/** Milliseconds that typing must rest before its text is ranked. */
const PREPARE_AFTER = 80;

interface Arriving {
  model: SearchModel;
  done: number;
  total: number | null;
}

/** Search by meaning: its model, and how far the index has come. A download outlives the view. */
class Search {
  readonly #status = new Live(true, () => commands.searchStatus(), {
    topics: ["search", "library", "settings"],
  });
  readonly status = $derived(this.#status.value ?? null);
  download = $state.raw<Arriving | null>(null);
  /** Why the last choice did not take. */
  refusal = $state<string | null>(null);
  readonly unreadable = $derived(this.#status.failure?.message);

  #job: Job | null = null;
  #cancelled = false;
  #typed = "";

  readonly load = this.#status.load;

  /** Loads now and after every change. Returns the function that stops it. */
  watch(): () => void {
    return this.#status.follow();
  }

  /** Choosing a model is the consent to download it. With null, words rank alone. */
  async choose(model: SearchModel | null): Promise<void> {
    const job = (this.#job = new Job());
    this.#cancelled = false;
    this.refusal = null;
    this.download = model && { model, done: 0, total: null };
    const onEvent = (event: DownloadEvent) => {
      if (model && this.#job === job) {
        this.download = { model, done: event.done, total: event.total };
      }
    };
    try {
      await commands.chooseSearchModel(model, job.id, channel(onEvent));
      await this.load();
    } catch (thrown) {
      if (!this.#cancelled) this.refusal = errorOf(thrown).message;
    } finally {
      this.#job = this.download = null;
    }
  }

  async cancel(): Promise<void> {
    this.#cancelled = true;
    await this.#job?.cancel();
  }

  /** Ranks a request while it is typed, so that Enter need not. Returns the function that calls it off. */
  prepare(typed: string): () => void {
    this.#typed = typed;
    const timer = setTimeout(() => void this.#prepare(), PREPARE_AFTER);
    return () => clearTimeout(timer);
  }

  readonly #prepare = coalesced(async () => {
    // A model that cannot be loaded leaves words to rank alone, and the status says why.
    await commands.prepareRouting(this.#typed).catch(this.load);
  });
}

export const search = new Search();
