/** The `/name` at the start of a message. */
export interface Command {
  name: string;
  /** Where the name ends in the text. */
  end: number;
}

export function commandOf(text: string): Command | null {
  const match = /^\s*\/([^\s/]*)(?=\s|$)/u.exec(text);
  return match ? { name: match[1] ?? "", end: match[0].length } : null;
}

/** Makes `text` name this playbook, and keeps whatever else was typed as its arguments. */
export function withCommand(text: string, name: string): { text: string; caret: number } {
  const rest = text.slice(commandOf(text)?.end ?? 0);
  return { text: `/${name}${/^\s/.test(rest) ? "" : " "}${rest}`, caret: name.length + 2 };
}
