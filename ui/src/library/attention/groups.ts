/** The library's concerns, as the rows and groups that people read. */
import type { Concern, Playbook, Worry } from "../../api";
import { plural } from "../../shared";
import { titleOf } from "../list/title";

/** The gravest first. */
const GROUPS = {
  updates: ["Updates waiting", "Nothing changes until you accept the new version."],
  "failing-tests": ["Failing tests", "A test finds the wrong playbook, or none."],
  problems: ["Problems", "Something in these may not work as it is written."],
  "no-description": ["No real description", "The agent chooses a playbook by its description."],
  twin: ["Nearly the same", "The agent may choose either. Keep one."],
  "never-used": ["Never used", "Try them, or switch off what you do not need."],
} as const;

export interface Item {
  key: string;
  playbook: Playbook;
  about: Worry;
  twin?: Playbook;
}

export interface Group {
  kind: keyof typeof GROUPS;
  title: string;
  hint: string;
  items: Item[];
}

const kindOf = ({ kind }: Worry): Group["kind"] =>
  kind === "team-update" || kind === "source-update" ? "updates" : kind;

const isError = ({ about }: Item) => about.kind === "problems" && about.severity === "error";

/** Leaves out what was deleted or switched off since the concerns were read, so its row goes at once. */
export function itemsOf(concerns: Concern[], find: (id: string) => Playbook | undefined): Item[] {
  const items = new Map<string, Item>();
  for (const { playbook: id, about } of concerns) {
    const playbook = find(id);
    if (!playbook || (!playbook.enabled && kindOf(about) !== "updates")) continue;
    const twin = about.kind === "twin" ? find(about.other) : undefined;
    if (about.kind === "twin" && !twin?.enabled) continue;
    const key = [about.kind, ...[id, twin?.id].sort()].join(" ");
    if (!items.has(key)) items.set(key, { key, playbook, about, twin });
  }
  return [...items.values()];
}

export function grouped(items: Item[]): Group[] {
  const ordered = [...items.filter(isError), ...items.filter((item) => !isError(item))];
  return (Object.keys(GROUPS) as Group["kind"][])
    .map((kind) => ({
      kind,
      title: GROUPS[kind][0],
      hint: GROUPS[kind][1],
      items: ordered.filter(({ about }) => kindOf(about) === kind),
    }))
    .filter(({ items }) => items.length > 0);
}

export function noteOf({ playbook, about, twin }: Item): string {
  switch (about.kind) {
    case "team-update":
      return `From ${playbook.owner}`;
    case "source-update":
      return "From its repository";
    case "failing-tests":
      return `${about.failing} of ${plural(about.total, "test")} failed`;
    case "problems":
      return about.count > 1 ? `${about.count} problems. ${about.message}` : about.message;
    case "twin":
      return `and ${twin ? titleOf(twin) : "another"}`;
    case "no-description":
    case "never-used":
      return playbook.description;
  }
}

/** The first thing that is wrong with each playbook, by its id. */
export function problemsOf(items: Item[]): ReadonlyMap<string, string> {
  const problems = new Map<string, string>();
  for (const item of items.toReversed()) {
    const { playbook, about } = item;
    if (about.kind === "no-description") problems.set(playbook.id, "It has no real description");
    if (about.kind === "problems" || about.kind === "failing-tests") {
      problems.set(playbook.id, noteOf(item));
    }
  }
  return problems;
}
