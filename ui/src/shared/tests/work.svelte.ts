import { channel, errorOf, Job, type AppError, type Progress } from "../../api";

type Start<Result> = (job: string, report: ReturnType<typeof channel<Progress>>) => Promise<Result>;

/** Long work with a model, which reports its progress and can be stopped. */
export class Work<Result> {
  /** Null unless it is running. */
  progress = $state.raw<Progress | null>(null);
  result = $state.raw<Result | null>(null);
  /** Stopping it is none. */
  failure = $state.raw<AppError | null>(null);
  #job: Job | null = null;

  async run(start: Start<Result>): Promise<void> {
    if (this.#job) return;
    const job = (this.#job = new Job());
    this.progress = { done: 0, total: null, label: "Starting", inBytes: false };
    this.result = this.failure = null;
    // A report may arrive after the end.
    const report = (progress: Progress) => this.#job === job && (this.progress = progress);
    try {
      this.result = await start(job.id, channel(report));
    } catch (thrown) {
      if (errorOf(thrown).code !== "cancelled") this.failure = errorOf(thrown);
    }
    this.#job = this.progress = null;
  }

  readonly stop = (): void => void this.#job?.cancel();
}
