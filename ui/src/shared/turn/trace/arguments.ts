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

/** How a command is run, which matters less than what it is. */
const SETTINGS = ["shell", "timeout_seconds"];

/** A command's arguments: the line, each value by the name that the line uses, and its settings. */
export function commandOf(json: string): { shown: Argument[]; settings: Argument[] } {
  const all = argumentsOf(json);
  const isSetting = ({ name }: Argument) => SETTINGS.includes(name ?? "");
  const spread = (argument: Argument): Argument[] => {
    if (argument.name !== "values") return [argument];
    const { values } = JSON.parse(json) as { values: unknown };
    if (!Array.isArray(values) || values.some((value) => typeof value !== "string"))
      return [argument];
    return (values as string[]).map((value, at) => ({
      name: `VALUE_${at + 1} =`,
      text: visible(value),
    }));
  };
  return {
    shown: all.filter((it) => !isSetting(it)).flatMap(spread),
    settings: all.filter(isSetting),
  };
}
