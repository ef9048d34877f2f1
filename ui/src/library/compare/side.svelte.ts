import { channel, commands, errorOf, Job } from "../../api";
import type { AppError, Trial, TrialResult, TurnEvent } from "../../api";

/** Streamed text reaches the page at most this often. */
const PAINT_MS = 40;

/** One side of a comparison, which runs as soon as it is made. */
export class Side {
  answer = $state("");
  reasoning = $state("");
  notice = $state<string | null>(null);
  warnings = $state<string[]>([]);
  result = $state.raw<TrialResult | null>(null);
  error = $state.raw<AppError | null>(null);
  running = $state(true);
  readonly began = Date.now();
  readonly #job = new Job();

  constructor(trial: Trial) {
    void this.#run(trial);
  }

  async stop(): Promise<void> {
    if (this.running) await this.#job.cancel();
  }

  async #run(trial: Trial): Promise<void> {
    let text = "";
    let thought = "";
    const painter = setInterval(() => ([this.answer, this.reasoning] = [text, thought]), PAINT_MS);
    const onEvent = (event: TurnEvent) => {
      this.notice = event.kind === "notice" ? event.message : null;
      if (event.kind === "warning") this.warnings.push(event.message);
      if (event.kind === "text") text += event.text;
      if (event.kind === "retracted") text = event.answer;
      if (event.kind === "thought") thought += event.text;
    };
    try {
      this.result = await commands.runTrial(trial, this.#job.id, channel(onEvent));
      this.answer = this.result.answer;
      this.error = this.result.error;
    } catch (thrown) {
      this.error = errorOf(thrown);
    } finally {
      clearInterval(painter);
      this.reasoning = thought;
      this.running = false;
    }
  }
}
