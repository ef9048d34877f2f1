/** The limits as a form holds them: text, in the units that people use. */
import type { Limits } from "../../api";

export const LABELS = {
  toolCalls: "Tool calls per reply",
  seconds: "Seconds per reply",
  outputChars: "Characters per tool result",
  turnCents: "Dollars per reply",
  dayCents: "Dollars per day",
  turnTokens: "Tokens per reply",
  dayTokens: "Tokens per day",
  input: "Price of a million tokens in ($)",
  output: "Price of a million tokens out ($)",
};

export type LimitsForm = Record<keyof typeof LABELS, string>;

/** How many of the stored unit make one of the form's. */
const SCALES = {
  toolCalls: 1,
  seconds: 1,
  outputChars: 1,
  turnCents: 100,
  dayCents: 100,
  turnTokens: 1,
  dayTokens: 1,
  input: 1e6,
  output: 1e6,
};
const MOST = 2 ** 32 - 1;

export function formOf(limits: Limits): LimitsForm {
  const stored: Partial<Record<keyof LimitsForm, number>> = { ...limits, ...limits.price };
  const text = (key: keyof LimitsForm) => {
    const value = stored[key];
    return value === undefined ? "" : String(value / SCALES[key]);
  };
  const keys = Object.keys(LABELS) as (keyof LimitsForm)[];
  return Object.fromEntries(keys.map((key) => [key, text(key)])) as LimitsForm;
}

/** Throws, naming the field, if one is not a number. With both prices empty, there is no price. */
export function limitsOf(form: LimitsForm): Limits {
  const read = (key: keyof LimitsForm) => {
    const value = Math.round(Number(form[key]) * SCALES[key]);
    if (form[key].trim() && value >= 0 && value <= MOST) return value;
    throw new Error(`"${LABELS[key]}" needs a number from 0 to ${Math.floor(MOST / SCALES[key])}.`);
  };
  return {
    toolCalls: read("toolCalls"),
    seconds: read("seconds"),
    outputChars: read("outputChars"),
    turnCents: read("turnCents"),
    dayCents: read("dayCents"),
    turnTokens: read("turnTokens"),
    dayTokens: read("dayTokens"),
    price: (form.input + form.output).trim()
      ? { input: read("input"), output: read("output") }
      : null,
  };
}
