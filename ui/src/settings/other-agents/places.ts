import type { Option } from "../../shared";

/** Where a mirror could go in a folder that the user picked, the likeliest first. */
export function placesIn(folder: string): Option<string>[] {
  const separator = folder.startsWith("/") ? "/" : "\\";
  const parts = folder.split(separator);
  if (parts.at(-1) === "") parts.pop();
  const itself = { value: folder, label: "The folder itself" };
  if (parts.at(-1) === "skills") return [itself];
  const inside = (agent: string, note: string) => ({
    value: [...parts, agent, "skills"].join(separator),
    label: [agent, "skills"].join(separator),
    note,
  });
  return [
    inside(".agents", "Codex, Cursor, Gemini CLI, Copilot and others"),
    inside(".claude", "Claude Code"),
    itself,
  ];
}
