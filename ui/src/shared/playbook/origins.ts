import type { Revision } from "../../api";

export const ORIGINS: Record<Revision["origin"], string> = {
  editor: "Edited",
  chat: "Saved from chat",
  import: "Imported",
  "linked-folder": "From a linked folder",
  sync: "Synced",
  merge: "Merged from your devices",
  suggestion: "Suggested by a colleague",
  source: "Updated from its source",
  privacy: "Private files taken out",
  mirror: "Edited in another agent's folder",
  "mcp-client": "Proposed by another agent",
};
