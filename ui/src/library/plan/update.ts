// Brings steps up to date with the list in the instructions, and keeps what only the steps say.

import type { FormEntry, PlanForm, StepForm } from "../../api";

type Entry = FormEntry<StepForm>;

/** A step as it is and as it would be. A new one has no `old`, and one to remove has no `next`. */
export interface Row {
  old?: Entry;
  next?: Entry;
  change: "added" | "removed" | "reworded" | null;
  moved: boolean;
  /** Whether the change is to be made. */
  wanted: boolean;
}

/** How alike two texts must be to count as one step, reworded. */
const ALIKE = 0.55;

/** `all` is every step of the file, which may use the results of these. */
export function compare(steps: Entry[], listed: Entry[], all: Entry[]): Row[] {
  const sources = match(steps, listed);
  const order = [...sources.values()].sort((a, b) => a - b);
  const alone = (old: Entry): Row =>
    old.fields.kind === "do"
      ? { old, change: "removed", moved: false, wanted: !isUsed(old.fields, all) }
      : { old, next: old, change: null, moved: false, wanted: true };
  const between = (from: number, to?: number) => steps.slice(from, to).map(alone);

  // A confirmation guards what follows it. So it goes along with the next step, ahead of any new ones.
  const rows = between(0, order[0]);
  let added: Row[] = [];
  let rank = 0;
  for (const [at, item] of listed.entries()) {
    const source = sources.get(at);
    const old = source === undefined ? undefined : steps[source];
    if (source === undefined || !old) {
      added.push({ next: item, change: "added", moved: false, wanted: true });
      continue;
    }
    const previous = order[order.indexOf(source) - 1];
    const { text } = item.fields;
    rows.push(...(previous === undefined ? [] : between(previous + 1, source)), ...added, {
      old,
      next: { ...old, fields: { ...old.fields, text } },
      change: text === old.fields.text ? null : "reworded",
      moved: order[rank++] !== source,
      wanted: true,
    });
    added = [];
  }
  const last = order.at(-1);
  return [...rows, ...(last === undefined ? [] : between(last + 1)), ...added];
}

export function applied(rows: Row[]): Entry[] {
  return rows.flatMap(({ old, next, wanted }) => (wanted ? next : old) ?? []);
}

/** The inputs that the instructions use and the form lacks. */
export function newInputs(form: PlanForm, listed: PlanForm): PlanForm["inputs"] {
  const declared = form.inputs.map(({ fields }) => fields.name);
  return listed.inputs.filter(({ fields }) => !declared.includes(fields.name));
}

export function isUsed({ id }: StepForm, all: Entry[]): boolean {
  const uses = ({ fields: { when, text, with: details } }: Entry) =>
    (when?.subject === "step" && when.name === id) || (text + details).includes(`\${steps.${id}.`);
  return id !== "" && all.some(uses);
}

/** For each item of the list, the step that was made from it. The most alike are paired first. */
function match(steps: Entry[], listed: Entry[]): Map<number, number> {
  const items = listed.map(outline);
  const pairs = steps.flatMap((entry, step) => {
    if (entry.fields.kind === "tool") return [];
    const { title, whole } = outline(entry);
    return items.flatMap((other, item) => {
      const scores = [likeness(title, other.title), likeness(whole, other.whole)] as const;
      return Math.max(...scores) < ALIKE ? [] : { step, item, score: scores[0] + scores[1] };
    });
  });
  const sources = new Map<number, number>();
  const taken = new Set<number>();
  for (const { step, item } of pairs.sort((a, b) => b.score - a.score)) {
    if (sources.has(item) || taken.has(step)) continue;
    sources.set(item, step);
    taken.add(step);
  }
  return sources;
}

function outline({ fields: { text } }: Entry) {
  return { title: letterPairs(text.split("\n")[0] ?? ""), whole: letterPairs(text) };
}

/** Pairs of letters rather than words, since not every language has spaces. */
function letterPairs(text: string): Set<string> {
  const letters = [...text.toLowerCase().replace(/\s+/g, " ")];
  return new Set(letters.map((letter, at) => letter + (letters[at + 1] ?? "")));
}

function likeness(a: Set<string>, b: Set<string>): number {
  let shared = 0;
  for (const pair of a) if (b.has(pair)) shared++;
  return (2 * shared) / (a.size + b.size || 1);
}
