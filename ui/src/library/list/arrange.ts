/** The ways to sort and filter the list. */
import type { Playbook, PlaybookFacts, Provenance } from "../../api";

export const SORTS = {
  name: "Name",
  used: "Last used",
  uses: "Most used",
  changed: "Last changed",
};
export type Sort = keyof typeof SORTS;

export const SOURCES: Record<Provenance, string> = {
  written: "Written here",
  imported: "Imported",
  "linked-folder": "From a linked folder",
  repository: "From a repository",
  team: "From your team",
};
export const CRITERIA = {
  shared: "Shared with your team",
  off: "Switched off",
  problems: "Has problems",
  ...SOURCES,
};
export type Criterion = keyof typeof CRITERIA;

export type Facts = ReadonlyMap<string, PlaybookFacts>;

export const isSource = (criterion: Criterion): criterion is Provenance => criterion in SOURCES;

/** A playbook has one source, so any of the chosen sources will do. All other criteria must hold. */
export function filtered(
  playbooks: Playbook[],
  criteria: readonly Criterion[],
  facts: Facts | undefined,
  hasProblems: (playbook: Playbook) => boolean,
): Playbook[] {
  if (criteria.length === 0) return playbooks;
  const sources = criteria.filter(isSource);
  const tests = {
    shared: ({ owner, visibility }: Playbook) => owner === null && visibility === "public",
    off: ({ enabled }: Playbook) => !enabled,
    problems: hasProblems,
  };
  return playbooks.filter(
    (playbook) =>
      (sources.length === 0 || sources.some((it) => it === facts?.get(playbook.id)?.provenance)) &&
      criteria.every((criterion) => isSource(criterion) || tests[criterion](playbook)),
  );
}

/** Pinned ones come first, and ties go by what the row shows as the name. */
export function sorted(playbooks: Playbook[], sort: Sort, facts: Facts | undefined): Playbook[] {
  const weigh: Record<Sort, (playbook: Playbook) => number> = {
    name: () => 0,
    used: ({ id }) => facts?.get(id)?.lastUsedAt ?? 0,
    uses: ({ id }) => facts?.get(id)?.uses ?? 0,
    changed: ({ updatedAt }) => updatedAt,
  };
  return playbooks
    .map((playbook) => ({
      playbook,
      weight: weigh[sort](playbook),
      // Not a collator, which is slow to start. Decomposed, "É" sorts with "e".
      label: (playbook.title ?? playbook.name).toLowerCase().normalize("NFD"),
    }))
    .sort(
      (a, b) =>
        Number(b.playbook.pinned) - Number(a.playbook.pinned) ||
        b.weight - a.weight ||
        Number(a.label > b.label) - Number(a.label < b.label),
    )
    .map(({ playbook }) => playbook);
}
