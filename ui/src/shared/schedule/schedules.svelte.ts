import { commands, type Schedule } from "../../api";
import { Live } from "../index";

/** A new schedule for a playbook, which the dialog asks for if it has no name, or one to change. */
export type Wanted = { name: string | null } | { schedule: Schedule };

/** Every schedule, and the dialog that writes one, which opens from anywhere in the main window. */
class Schedules {
  wanted = $state.raw<Wanted | null>(null);

  readonly #all = new Live(true, () => commands.listSchedules(), {
    topics: ["schedules", "library"],
    matters: (topic): boolean => topic === "schedules" || Boolean(this.list?.length),
  });
  /** Undefined until they have loaded. */
  readonly list = $derived(this.#all.value);
  readonly failure = $derived(this.#all.failure?.message);
  readonly refresh = this.#all.load;

  /** Keeps the list current. Returns the function that stops it. */
  watch(): () => void {
    return this.#all.follow();
  }
}

export const schedules = new Schedules();

/** In a few words. */
export function standingOf({ paused, needsLook, trouble, outlook }: Schedule): string {
  if (needsLook) return "Waiting for your review";
  if (paused) return paused === "failures" ? "Paused after three failures" : "Paused";
  if (trouble) return "Cannot run";
  if (outlook.terms.rule.kind === "folder") return "Watching";
  return outlook.next[0] ? `Next: ${outlook.next[0].words}` : "Finished";
}
