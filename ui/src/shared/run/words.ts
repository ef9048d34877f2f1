/** How runs and their steps are named and marked, wherever they show. */
import Bot from "@lucide/svelte/icons/bot";
import Circle from "@lucide/svelte/icons/circle";
import CircleCheck from "@lucide/svelte/icons/circle-check";
import CircleDot from "@lucide/svelte/icons/circle-dot";
import CircleDotDashed from "@lucide/svelte/icons/circle-dot-dashed";
import CircleMinus from "@lucide/svelte/icons/circle-minus";
import CirclePause from "@lucide/svelte/icons/circle-pause";
import CircleSlash from "@lucide/svelte/icons/circle-slash";
import CircleX from "@lucide/svelte/icons/circle-x";
import Contrast from "@lucide/svelte/icons/contrast";
import TriangleAlert from "@lucide/svelte/icons/triangle-alert";
import Undo2 from "@lucide/svelte/icons/undo-2";
import User from "@lucide/svelte/icons/user";
import Wrench from "@lucide/svelte/icons/wrench";
import type {
  CallState,
  Doer,
  OnFailure,
  Run,
  RunOutcome,
  RunSummary,
  StepStatus,
} from "../../api";
import { plural } from "../format";
import { currentStep } from "./position";
import type { Icon, Option, Tone } from "../types";

export interface State {
  label: string;
  icon: Icon;
  tone: Tone;
}

// None of them spins: without a GPU, WebKit would take a core from a local model to draw that.
export const STEP_STATES: Record<StepStatus, State> = {
  "not-run": { label: "Not run", icon: Circle, tone: "neutral" },
  running: { label: "Running", icon: CircleDotDashed, tone: "accent" },
  waiting: { label: "Waiting for you", icon: CircleDot, tone: "accent" },
  "cut-off": { label: "Cut off", icon: TriangleAlert, tone: "warning" },
  done: { label: "Done", icon: CircleCheck, tone: "success" },
  failed: { label: "Failed", icon: CircleX, tone: "danger" },
  skipped: { label: "Skipped", icon: CircleMinus, tone: "neutral" },
};

export const CALL_STATES: Record<CallState, { label: string; tone: Tone }> = {
  waiting: { label: "Waiting for you", tone: "accent" },
  running: { label: "Running", tone: "accent" },
  done: { label: "Succeeded", tone: "success" },
  failed: { label: "Failed", tone: "danger" },
  denied: { label: "Not run", tone: "neutral" },
  unknown: { label: "Cut off: it may have taken effect", tone: "warning" },
};

const OUTCOMES: Record<Exclude<RunOutcome, "unknown">, State> = {
  solved: { label: "Solved", icon: CircleCheck, tone: "success" },
  partial: { label: "Partial", icon: Contrast, tone: "warning" },
  "not-solved": { label: "Not solved", icon: CircleX, tone: "danger" },
};

export const DOERS: Record<Doer, { label: string; icon: Icon }> = {
  person: { label: "You", icon: User },
  agent: { label: "The agent", icon: Bot },
  app: { label: "The app", icon: Wrench },
};

export const POLICIES: Option<OnFailure>[] = [
  { value: "abort", label: "Wait for me" },
  { value: "continue", label: "Go on" },
];

export function isOver({ status }: RunSummary): boolean {
  return status === "ended" || status === "cancelled";
}

export function stateOf(run: RunSummary): State {
  if (run.needsYou) return STEP_STATES.waiting;
  if (run.status === "paused") return { label: "Paused", icon: CirclePause, tone: "warning" };
  if (run.status === "cancelled") return { label: "Cancelled", icon: CircleSlash, tone: "neutral" };
  if (run.status !== "ended") return STEP_STATES.running;
  if (run.rolledBack) return { label: "Rolled back", icon: Undo2, tone: "warning" };
  if (run.outcome !== null && run.outcome !== "unknown") return OUTCOMES[run.outcome];
  // With no check to judge it by, the steps are all that there is to tell.
  if (run.stepsFailed === 0) return { label: "Finished", icon: CircleCheck, tone: "neutral" };
  return { ...STEP_STATES.failed, label: `${plural(run.stepsFailed, "step")} failed` };
}

/** "Step 2 of 5", while there is one to do. */
export function progressOf(run: RunSummary | Run): string {
  if (run.rolledBack) return "Rolling back";
  if ("steps" in run) return `Step ${currentStep(run) + 1 || run.stepCount} of ${run.stepCount}`;
  // A summary does not say whether the run waits at that failure or has gone on.
  if (run.stepsFailed > 0) return `${plural(run.stepsFailed, "step")} failed`;
  return `Step ${Math.min(run.stepsOver + 1, run.stepCount)} of ${run.stepCount}`;
}

/** "INC-2041 · Fail over", or the title alone. */
export function nameOf({ label, title }: { label: string; title: string }): string {
  return label ? `${label} · ${title}` : title;
}

let clock: Intl.DateTimeFormat | undefined;

export function clockOf(time: number): string {
  return (clock ??= new Intl.DateTimeFormat("en", { timeStyle: "medium" })).format(time);
}

/** A checklist takes what is typed after its name as an input called ARGUMENTS. */
export function inputLabel(name: string): string {
  return name === "ARGUMENTS" ? "Details" : name;
}

/** Whether a failure's reason only repeats its output, on one line. */
export function repeats(reason: string | null, output: string): boolean {
  return reason !== null && reason.trim() === output.trim().replaceAll(/\s+/g, " ");
}

/** Reads a yes-no input's value or default. */
export function isYes(value: string | null): boolean {
  return /^(yes|true|on|1)$/i.test(value?.trim() ?? "");
}

/** "3 done, 1 failed, 2 not run". */
export function tally({ steps }: Run): string {
  return (["done", "failed", "skipped", "cut-off", "not-run"] as const)
    .map((status) => ({ status, count: steps.filter((step) => step.status === status).length }))
    .filter(({ count }) => count > 0)
    .map(({ status, count }) => `${count} ${STEP_STATES[status].label.toLowerCase()}`)
    .join(", ");
}
