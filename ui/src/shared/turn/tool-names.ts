const DEEDS: Partial<Record<string, string>> = {
  run_command: "run a command",
  write_file: "write a file",
  read_file: "read a file",
  list_files: "list files",
  search_files: "search files",
  fetch_url: "read a website",
};

/** What calling a tool does, to follow "may". */
export function deedOf(tool: string): string {
  const [, server, name] = /^mcp__(.+?)__(.+)$/.exec(tool) ?? [];
  return DEEDS[tool] ?? (name ? `use ${name} from ${server}` : `use ${tool}`);
}
