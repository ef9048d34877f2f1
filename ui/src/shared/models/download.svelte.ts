import { channel, commands, errorOf, Job, type DownloadEvent } from "../../api";
import { builtInChoice } from "./choice";
import { models } from "./models.svelte";

/** Setting up a built-in model. It goes on while the user looks at something else. */
class Download {
  progress = $state.raw<DownloadEvent | null>(null);
  error = $state<string | null>(null);

  #job: Job | null = null;
  #cancelled = false;

  /** A few words on a download that is running or has failed, for other views to show. */
  get summary(): string | null {
    if (!this.progress) return this.error === null ? null : "The model's download failed";
    const { stage, done, total } = this.progress;
    const doing = stage === "convert" ? "Preparing" : "Downloading";
    return `${doing} a model: ${total ? Math.floor((100 * done) / total) : 0}%`;
  }

  /** Downloads what is missing of a model, then uses it. False if that failed or was cancelled. */
  async use(id: string): Promise<boolean> {
    const job = (this.#job = new Job());
    const before = JSON.stringify(models.settings?.choice);
    this.#cancelled = false;
    this.progress = { model: id, stage: "download", done: 0, total: 0 };
    this.error = null;
    const onEvent = (event: DownloadEvent) => {
      if (this.#job === job) this.progress = event;
    };
    try {
      const ready = await commands.downloadModel(id, job.id, channel(onEvent));
      // A model that was chosen during the download is the later wish.
      if (JSON.stringify(models.settings?.choice) === before)
        await models.save(builtInChoice(ready));
      return true;
    } catch (thrown) {
      if (!this.#cancelled) this.error = errorOf(thrown).message;
      return false;
    } finally {
      this.#job = this.progress = null;
    }
  }

  async cancel(): Promise<void> {
    this.#cancelled = true;
    await this.#job?.cancel();
  }
}

export const download = new Download();
