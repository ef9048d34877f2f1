/** A step's history, in order and in words. */
import type { Doer, Happening, Leave, RunStep, Turn } from "../../../api";
import { attemptsOf, lastAttempt } from "../position";
import { CALL_STATES, repeats, STEP_STATES } from "../words";

export interface Moment {
  key: string;
  at: number;
  who: string | null;
  what: Happening | { kind: "attempt"; turn: string; number: number };
  turn?: Turn;
}

export function historyOf(step: RunStep): Moment[] {
  const last = lastAttempt(step);
  const attempts = attemptsOf(step).flatMap((turn, index): Moment[] => {
    const what = { kind: "attempt" as const, turn: turn.id, number: index + 1 };
    return turn === last ? [] : [{ key: turn.id, at: turn.createdAt, who: turn.model, what, turn }];
  });
  const entries = (step.entries ?? []).map(({ at, who, what }, index): Moment => {
    const turn = "turn" in what ? step.turns.find(({ id }) => id === what.turn) : undefined;
    return { key: turn?.id ?? `${index} ${at} ${what.kind}`, at, who, what, turn };
  });
  return [...attempts, ...entries].sort((a, b) => a.at - b.at);
}

const GIVEN: Record<Doer, string> = {
  person: "Taken up by hand",
  agent: "Handed to the agent",
  app: "Tried again",
};

const LEAVES: Record<Leave, string> = {
  once: "Allowed once",
  always: "Allowed, now and from now on",
  saved: "Allowed by a saved permission",
  flag: "Allowed on the command line",
  denied: "Denied",
};

export function headline({ what }: Moment): string {
  switch (what.kind) {
    case "attempt":
      return `Attempt ${what.number}`;
    case "ended":
      return (
        STEP_STATES[what.status].label +
        (what.reason && !repeats(what.reason, what.output) ? `: ${what.reason}` : "")
      );
    case "undone":
      return "Undone";
    case "given":
      return GIVEN[what.doer];
    case "stopped":
      return "Stopped the run";
    case "rolled-back":
      return "Began the rollback";
    case "handed-over":
      return "Handed the run over";
    case "received":
      return "Took the run over";
    case "note":
      return what.text ? "Note" : "Attached";
    case "approval":
      return `${LEAVES[what.answer]}: ${what.tool === "run_command" ? "the command" : what.tool}`;
    case "command":
      return "Command";
    case "question":
      return "Asked the agent";
    case "called":
      return `${what.tool === "run_command" ? "Command" : what.tool}: ${CALL_STATES[what.state].label}`;
    case "said":
      return what.question === null ? "The agent said" : "Asked the agent";
  }
}
