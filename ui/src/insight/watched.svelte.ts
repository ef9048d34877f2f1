import { errorOf, onChanged, type AppError, type Topic } from "../api";
import { coalesced } from "../shared";

interface Options {
  /** Milliseconds that the input must rest before it is read. */
  delay?: number;
  topics?: Topic[];
}

/**
 * The answer to a question that keeps changing, such as one about a draft. The last answer stays until
 * the next has come. Nothing is asked while the input is null. Make it during a component's set-up.
 */
export class Watched<Input, Value> {
  value = $state.raw<Value>();
  failure = $state.raw<AppError | null>(null);
  /** Whether `value` is the answer to an earlier input. */
  stale = $state(true);
  readonly load: () => Promise<void>;

  constructor(
    input: () => Input | null,
    read: (input: Input) => Promise<Value>,
    { delay = 0, topics = [] }: Options = {},
  ) {
    let latest: Input | null = null;
    this.load = coalesced(async () => {
      const asked = latest;
      if (asked === null) return;
      try {
        this.value = await read(asked);
        this.failure = null;
      } catch (thrown) {
        this.failure = errorOf(thrown);
      }
      this.stale = asked !== latest;
    });
    const current = $derived.by(input);
    $effect(() => {
      const wait = latest === null ? 0 : delay;
      latest = current;
      this.stale = true;
      const timer = setTimeout(() => void this.load(), wait);
      return () => clearTimeout(timer);
    });
    $effect(() => {
      const stops = topics.map((topic) => onChanged(topic, this.load));
      return () => stops.forEach((stop) => stop());
    });
  }
}
