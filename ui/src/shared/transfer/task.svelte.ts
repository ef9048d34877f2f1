import { channel, errorOf, Job, type Progress } from "../../api";

/** One long command: how far it is, and the way to stop it. */
export class Task {
  progress = $state.raw<Progress | null>(null);
  cancelling = $state(false);

  readonly #job = new Job();

  constructor(readonly title: string) {}

  /** Null if the command gave up because it was cancelled. */
  async run<T>(
    command: (job: string, onProgress: ReturnType<typeof channel<Progress>>) => Promise<T>,
  ): Promise<T | null> {
    const onProgress = channel<Progress>((progress) => (this.progress = progress));
    try {
      return await command(this.#job.id, onProgress);
    } catch (thrown) {
      if (errorOf(thrown).code === "cancelled") return null;
      throw thrown;
    }
  }

  async cancel(): Promise<void> {
    this.cancelling = true;
    await this.#job.cancel();
  }
}
