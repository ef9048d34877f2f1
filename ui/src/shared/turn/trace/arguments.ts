import { visible } from "../../visible";

/** One argument of a tool call, for reading. `name` is null if the call's text is shown whole. */
export interface Argument {
  name: string | null;
  text: string;
}

/** A call's arguments one by one, or its text as it is where taking it apart would change it. */
export function argumentsOf(json: string): Argument[] {
  const whole = [{ name: null, text: visible(json) }];
  let parsed: unknown;
  try {
    parsed = JSON.parse(json, (_, value: unknown) => {
      if (typeof value === "number" && Math.abs(value) > Number.MAX_SAFE_INTEGER)
        throw new RangeError("JavaScript would round this number");
      return value;
    });
  } catch {
    return whole;
  }
  if (typeof parsed !== "object" || parsed === null || Array.isArray(parsed)) return whole;
  return Object.entries(parsed).map(([name, value]) => ({
    name: visible(name),
    text: visible(typeof value === "string" ? value : JSON.stringify(value, null, 2)),
  }));
}
