import type { Reasons, Turn } from "../../api";
import { plural } from "../../shared/format";

export interface Story {
  /** Who chose what. */
  choice: string;
  /** What they had to choose from. */
  basis: string;
}

type Told = Pick<Turn, "playbooks" | "status" | "model">;

const list = new Intl.ListFormat("en");

export function questionOf({ playbooks }: Told): string {
  return playbooks.length > 0 ? "Why this playbook?" : "Why no playbook?";
}

export function storyOf(turn: Told, reasons: Reasons): Story {
  const purged = reasons.used > turn.playbooks.length;
  const names = list.format([
    ...turn.playbooks.map(({ name }) => name),
    ...(purged ? ["a playbook that has since been erased"] : []),
  ]);
  const how = turn.playbooks[0]?.how;
  const { occasion } = reasons;

  if (reasons.learned) {
    const choice = `You said before that this request ${names ? `is for ${names}` : "needs no playbook"}.`;
    return {
      choice,
      basis: "You can remove that correction in the playbook's Test tab, or choose again here.",
    };
  }
  if (occasion === "declined") {
    return { choice: "You asked for no playbook.", basis: "The model was offered none." };
  }
  if (occasion === "continued") {
    const choice = names
      ? `The reply continued with ${names}.`
      : "The reply continued without a playbook.";
    return { choice, basis: "See the reply before this one for the reason." };
  }
  if (how === "named" || how === "corrected") {
    const choice = how === "named" ? `You named ${names}.` : `You corrected this to ${names}.`;
    return {
      choice,
      basis: "A playbook that you choose is always used, even if another matches better.",
    };
  }
  if (occasion === "regenerated" && names) {
    const basis = "Regenerating keeps the playbooks of the answer that it replaces.";
    return { choice: `The answer was regenerated with ${names}.`, basis };
  }
  if (names && !how) {
    return {
      choice: `The reply used ${names}.`,
      basis: "The reason for choosing it was erased too.",
    };
  }
  if (reasons.total === 0 && !names) {
    const basis = "No playbook was switched on that the agent may start by itself.";
    return { choice: "There was none to choose.", basis };
  }
  const basis = basisOf(turn, reasons);
  if (names)
    return { choice: `${how === "model" ? "The model" : "Search"} chose ${names}.`, basis };
  if (reasons.listing === "shortlist" && reasons.listed === 0) {
    return { choice: "Search found no playbook.", basis: "So the model was offered none." };
  }
  if (reasons.listing !== "none" && turn.status === "done") {
    return { choice: "The model chose no playbook.", basis };
  }
  if (reasons.listing !== "none")
    return { choice: "The reply ended before one was chosen.", basis };
  if (turn.model !== null) {
    return { choice: "No playbook was chosen.", basis: "The model was not asked to choose one." };
  }
  return { choice: "Search chose no playbook.", basis };
}

function basisOf({ model }: Told, { listing, listed, total }: Reasons): string {
  const all = plural(total, "playbook");
  if (listing === "whole") return `The model was shown the whole list: ${all}.`;
  if (listing === "ranked") {
    return `The list of playbooks was too long, so the model was shown the best ${listed} of ${all}, and could search the rest.`;
  }
  if (listing === "shortlist") {
    const first = listed < total ? `narrowed ${all} to ${listed}` : `offered all of your ${all}`;
    return `First, search on this device ${first}. Then the model was asked which of those fits, if any.`;
  }
  const cause = model === null ? "With no model set up" : "As no model could choose";
  return `${cause}, ${all} ${total === 1 ? "was" : "were"} searched on this device. A playbook is used only if it clearly matches.`;
}

/** What the model searched the library for. */
export function searchesOf({ trace }: Pick<Turn, "trace">): string[] {
  return trace
    .filter(({ tool, state }) => tool === "find_playbooks" && state === "done")
    .map((call) => (JSON.parse(call.arguments) as { query: string }).query);
}
