import type { ImportedItem, ImportReport, OnConflict, PreviewItem } from "../../api";
import { plural, type Option, type Tone } from "../index";

interface Look {
  label: string;
  tone: Tone;
}

/** In the order in which they need the user's attention. */
export const STATES: Record<PreviewItem["state"], Look> = {
  conflict: { label: "Conflicting", tone: "warning" },
  failed: { label: "Failed", tone: "danger" },
  new: { label: "New", tone: "success" },
  unchanged: { label: "Unchanged", tone: "neutral" },
};

/** In the order in which they need the user's attention. */
export const STATUSES: Record<ImportedItem["status"], Look> = {
  failed: { label: "Failed", tone: "danger" },
  renamed: { label: "Renamed", tone: "accent" },
  overwritten: { label: "Overwritten", tone: "accent" },
  imported: { label: "Imported", tone: "success" },
  skipped: { label: "Skipped", tone: "neutral" },
  unchanged: { label: "Unchanged", tone: "neutral" },
};

export const CHOICES: Option<OnConflict>[] = [
  { value: "skip", label: "Skip" },
  { value: "overwrite", label: "Overwrite" },
  { value: "rename", label: "Keep both" },
];

/** Groups items in the order of `looks`, and sums them up as "2 conflicting, 40 new". */
export function tally<K extends string, T>(
  items: readonly T[],
  kindOf: (item: T) => K,
  looks: Record<K, Look>,
): { sorted: T[]; summary: string } {
  const groups = Object.entries<Look>(looks)
    .map(([kind, { label }]) => ({ label, members: items.filter((item) => kindOf(item) === kind) }))
    .filter(({ members }) => members.length > 0);
  return {
    sorted: groups.flatMap(({ members }) => members),
    summary: groups
      .map(({ label, members }) => `${members.length.toLocaleString("en")} ${label.toLowerCase()}`)
      .join(", "),
  };
}

/** How many playbooks an import added or changed. */
export function written({ items }: ImportReport): number {
  return items.filter(({ status }) => ["imported", "overwritten", "renamed"].includes(status))
    .length;
}

export function headline(report: ImportReport): string {
  const count = plural(written(report), "playbook");
  return report.cancelled ? `Stopped after importing ${count}` : `Imported ${count}`;
}

/** What to call an item that has no name: the end of its path. */
export function sourceName(source: string): string {
  return (
    source
      .split(/[\\/]/)
      .slice(/skill\.md$/i.test(source) ? -2 : -1)
      .join("/") || source
  );
}
