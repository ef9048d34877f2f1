/** The one way to load something from the back end, and to load it again when it changes. */
import { errorOf, onChanged, type AppError, type Topic } from "../api";
import { navigation } from "./navigation.svelte";
import { coalesced } from "./sequence";

interface Options {
  /** A write to one of these loads it again. */
  topics?: Topic[];
  /** Says false while such a write cannot matter. */
  matters?: (topic: Topic) => boolean;
}

/** The answer to a question. The last answer stays while the next one loads, or fails to. */
export class Live<Value, Input = true> {
  value = $state.raw<Value>();
  failure = $state.raw<AppError | null>(null);
  /** Whether `value` is the answer to an earlier input. */
  stale = $state(true);
  /** Nothing is asked while it is null. */
  input: Input | null;
  readonly load: () => Promise<void>;
  readonly #options: Options;

  constructor(input: Input | null, read: (input: Input) => Promise<Value>, options: Options = {}) {
    this.input = input;
    this.#options = options;
    this.load = coalesced(async () => {
      const asked = this.input;
      if (asked === null) return;
      try {
        this.value = await read(asked);
        this.failure = null;
      } catch (thrown) {
        this.failure = errorOf(thrown);
      }
      this.stale = asked !== this.input;
    });
  }

  /** Loads now, and after every change. Returns the function that stops it. */
  follow(): () => void {
    void this.load();
    return this.listen();
  }

  listen(): () => void {
    const { topics = [], matters = () => true } = this.#options;
    const stops = topics.map((topic) => onChanged(topic, () => matters(topic) && this.load()));
    return () => stops.forEach((stop) => stop());
  }
}

/**
 * Follows an input for as long as a component lives, so call it during the component's set-up.
 * With `delay`, the input must rest for so many milliseconds before it is read.
 */
export function watch<Input, Value>(
  input: () => Input | null,
  read: (input: Input) => Promise<Value>,
  { delay = 0, ...options }: Options & { delay?: number } = {},
): Live<Value, Input> {
  const live = new Live(null, read, options);
  const current = $derived.by(input);
  $effect(() => {
    const wait = live.input === null ? 0 : delay;
    live.input = current;
    live.stale = true;
    const timer = setTimeout(() => void live.load(), wait);
    return () => clearTimeout(timer);
  });
  $effect(() => live.listen());
  return live;
}

/** The input of what only Settings shows. */
export const inSettings = (): true | null => navigation.view === "settings" || null;
