import { Channel } from "@tauri-apps/api/core";
import { commands } from "./bindings";

/** A channel for a command that streams events. */
export function channel<T>(onEvent: (event: T) => void): Channel<T> {
  return new Channel(onEvent);
}

/** Names one call of a long command, so that it can be cancelled. */
export class Job {
  readonly id = crypto.getRandomValues(new Uint32Array(4)).join("-");

  async cancel(): Promise<void> {
    await commands.cancel(this.id);
  }
}
