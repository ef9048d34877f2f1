import type { Draft, Playbook } from "../../api";

/** What a row is called: its title, or else its name. */
export function titleOf(row: Playbook | Draft): string {
  return row.title?.trim() || ("callName" in row ? row.callName : row.name) || "New playbook";
}
