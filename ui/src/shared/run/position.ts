/** Where a run stands, and so what can be done at each step. The back end has the last word. */
import type { Run, RunStep, Turn } from "../../api";

export function isSettled({ status }: RunStep): boolean {
  return status === "done" || status === "failed" || status === "skipped";
}

/** Once a rollback has begun, only its steps count. */
function counts(run: Run, step: RunStep): boolean {
  return (step.rollback ?? false) === run.rolledBack;
}

/** The next step to be done, or one whose failure is in the way. -1 if the run is through. */
export function currentStep(run: Run): number {
  const aborts = (step: RunStep) => !step.mayFail && (run.onFailure === "abort" || step.rollback);
  const stops = (step: RunStep) =>
    step.status === "failed" && (aborts(step) || step.kind === "confirm");
  return run.steps.findIndex((step) => counts(run, step) && (!isSettled(step) || stops(step)));
}

/** The step that keys, drops and pastes are for. */
export function stepInHand(run: Run): number {
  const current = currentStep(run);
  if (current >= 0) return current;
  const failed = run.steps.findIndex((step) => counts(run, step) && step.status === "failed");
  return failed >= 0 ? failed : run.steps.length - 1;
}

/** Whether the run has been at this step, and can be taken up there now. */
export function isOpen(run: Run, index: number): boolean {
  const step = run.steps[index];
  if (!step || run.status === "running" || run.status === "cancelled") return false;
  const current = currentStep(run);
  return step.startedAt !== null && counts(run, step) && (current < 0 || index <= current);
}

export function canUndo(run: Run, index: number): boolean {
  const step = run.steps[index];
  return step?.by === "person" && isSettled(step) && isOpen(run, index);
}

/** A step's turns without the commands and questions that the user has started from it. */
export function attemptsOf({ turns, entries = [] }: RunStep): Turn[] {
  return turns.filter(({ id }) => !entries.some(({ what }) => "turn" in what && what.turn === id));
}

/** The attempt that the step's state comes from. There is none if a person had the last word. */
export function lastAttempt(step: RunStep): Turn | undefined {
  if (step.by === "person" || step.status === "waiting" || step.startedAt === null) return;
  const last = attemptsOf(step).at(-1);
  return last && last.createdAt >= step.startedAt ? last : undefined;
}

/** Which of a step's commands a block of code is, or -1. A list or a quote changes its margin. */
export function commandIndex({ commands = [] }: RunStep, code: string): number {
  const bare = (text: string) => text.replaceAll(/^[ \t]+|[ \t\r]+$/gm, "").trim();
  return commands.findIndex((command) => bare(command) === bare(code));
}
