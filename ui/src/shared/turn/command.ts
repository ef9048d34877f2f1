import type { Playbook } from "../../api";

/** The `/name` or `/owner/name` at the start of a message. The second may also be a path. */
export interface Command {
  name: string;
  /** Where the name ends in the text. */
  end: number;
}

export function commandOf(text: string): Command | null {
  const match = /^\s*[/／]([^\s/]*|[^\s/]+\/[\p{L}\p{M}\p{N}-]*)(?=\s|$)/u.exec(text);
  return match ? { name: match[1] ?? "", end: match[0].length } : null;
}

/** Whether `/typed` runs this playbook. */
export function isCalled({ callName, owner, name }: Playbook, typed: string): boolean {
  return typed === callName || (owner !== null && typed === `${owner}/${name}`);
}

/** Makes `text` name this playbook, and keeps whatever else was typed as its arguments. */
export function withCommand(text: string, name: string): { text: string; caret: number } {
  const rest = text.slice(commandOf(text)?.end ?? 0);
  return { text: `/${name}${/^\s/.test(rest) ? "" : " "}${rest}`, caret: name.length + 2 };
}
