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
import User from "@lucide/svelte/icons/user";
import Wrench from "@lucide/svelte/icons/wrench";
import type { Doer, OnFailure, Run, RunOutcome, RunSummary, StepStatus } from "../../api";
import { plural } from "../format";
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

export const OUTCOMES: Record<RunOutcome, State> = {
  solved: { label: "Solved", icon: CircleCheck, tone: "success" },
  partial: { label: "Partial", icon: Contrast, tone: "warning" },
  "not-solved": { label: "Not solved", icon: CircleX, tone: "danger" },
  unknown: { label: "Outcome unknown", icon: CircleCheck, tone: "neutral" },
};

export const DOERS: Record<Doer, { label: string; icon: Icon }> = {
  person: { label: "You", icon: User },
  agent: { label: "The agent", icon: Bot },
  app: { label: "The app", icon: Wrench },
};

export const POLICIES: Option<OnFailure>[] = [
  { value: "abort", label: "End the run" },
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
  if (run.outcome !== null && run.outcome !== "unknown") return OUTCOMES[run.outcome];
  // With no check to judge it by, the steps are all that there is to tell.
  if (run.stepsFailed === 0) return { label: "Finished", icon: CircleCheck, tone: "neutral" };
  return { ...STEP_STATES.failed, label: `${plural(run.stepsFailed, "step")} failed` };
}

/** "Step 2 of 5", while there is one to do. */
export function progressOf({ stepsOver, stepCount }: RunSummary): string {
  return `Step ${Math.min(stepsOver + 1, stepCount)} of ${stepCount}`;
}

/** "3 done, 1 failed, 2 not run". */
export function tally({ steps }: Run): string {
  return (["done", "failed", "skipped", "cut-off", "not-run"] as const)
    .map((status) => ({ status, count: steps.filter((step) => step.status === status).length }))
    .filter(({ count }) => count > 0)
    .map(({ status, count }) => `${count} ${STEP_STATES[status].label.toLowerCase()}`)
    .join(", ");
}
