import CircleAlert from "@lucide/svelte/icons/circle-alert";
import CircleCheck from "@lucide/svelte/icons/circle-check";
import CircleDotDashed from "@lucide/svelte/icons/circle-dot-dashed";
import CircleSlash from "@lucide/svelte/icons/circle-slash";
import Hand from "@lucide/svelte/icons/hand";
import type { Firing, InboxStatus } from "../api";
import type { State } from "../shared/run/words";

export const STATES: Record<InboxStatus, State> = {
  waiting: { label: "Waiting for you", icon: Hand, tone: "accent" },
  running: { label: "Running", icon: CircleDotDashed, tone: "accent" },
  done: { label: "Done", icon: CircleCheck, tone: "success" },
  failed: { label: "Failed", icon: CircleAlert, tone: "danger" },
  missed: { label: "Missed", icon: CircleSlash, tone: "warning" },
};

export function stateOf({ state }: Firing): State {
  return STATES[state === "claimed" ? "running" : state];
}

/** What started it, if that was not its time. */
export function causeOf({ cause }: Firing): string | null {
  const file = "path" in cause ? cause.path?.split(/[\\/]/).at(-1) : undefined;
  if (cause.kind === "run-now") return file ? `Started by you, on ${file}` : "Started by you";
  return file ?? null;
}

let due: Intl.DateTimeFormat | undefined;

/** On the 24-hour clock and with the day of the week, as a schedule's times are written. */
export function formatDue(time: number): string {
  due ??= new Intl.DateTimeFormat("en-GB", {
    weekday: "short",
    day: "numeric",
    month: "short",
    year: "numeric",
    hour: "2-digit",
    minute: "2-digit",
  });
  return due.format(time).replace(/^(\w+),/, "$1");
}
