import { on } from "svelte/events";

const WATCHED = ["Enter", "Control", "Meta"];

/** Knows whether the keys for Paste are still down. Held on into a mail app, Ctrl+Enter would send the mail. */
export class HeldKeys {
  readonly #down = new Set<string>();
  #waiting: ((stayed: boolean) => void) | undefined;

  /** Returns what stops it. */
  watch(): () => void {
    const stops = [
      on(window, "keydown", ({ key }) => WATCHED.includes(key) && this.#down.add(key), {
        capture: true,
      }),
      on(window, "keyup", ({ key }) => this.#release(key), { capture: true }),
      on(window, "blur", () => this.#end(false)),
    ];
    return () => {
      for (const stop of stops) stop();
      this.#end(false);
    };
  }

  /** True once they are up. False if the user left first, or asked again. */
  released(): Promise<boolean> {
    this.#waiting?.(false);
    return new Promise((settle) => (this.#down.size > 0 ? (this.#waiting = settle) : settle(true)));
  }

  #release(key: string): void {
    this.#down.delete(key);
    // macOS does not tell of keys that come up while ⌘ is down.
    if (this.#down.size === 0 || key === "Meta") this.#end(true);
  }

  #end(stayed: boolean): void {
    this.#down.clear();
    this.#waiting?.(stayed);
    this.#waiting = undefined;
  }
}
