import type { How } from "../../api";

export const HOW: Record<How, string> = {
  named: "You ran it by name",
  corrected: "Corrected by you",
  model: "Chosen by the model",
  search: "Matched to your request",
};
