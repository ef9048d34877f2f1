import type { AppError } from "./bindings";

/** Gives anything that was thrown the shape in which the back end reports errors. */
export function errorOf(thrown: unknown): AppError {
  if (typeof thrown !== "object" || thrown === null || !("message" in thrown)) {
    return { code: "unexpected", message: String(thrown) };
  }
  const code = "code" in thrown && typeof thrown.code === "string" ? thrown.code : "unexpected";
  return { code, message: String(thrown.message) };
}
