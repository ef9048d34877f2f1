import type { AppError, Code } from "./bindings";

/** Gives anything that was thrown the shape in which the back end reports errors. */
export function errorOf(thrown: unknown): AppError {
  if (typeof thrown !== "object" || thrown === null || !("message" in thrown)) {
    return { code: "unexpected", message: String(thrown) };
  }
  const hasCode = "code" in thrown && typeof thrown.code === "string";
  return { code: hasCode ? (thrown.code as Code) : "unexpected", message: String(thrown.message) };
}
