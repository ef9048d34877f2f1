import type { BuiltInModel, ModelChoice, Preset } from "../../api";

export const OTHER: Preset = {
  label: "Other (OpenAI-compatible)",
  provider: "openai",
  baseUrl: "",
  needsKey: false,
};

export const OTHER_RESPONSES: Preset = {
  ...OTHER,
  label: "Other (OpenAI's Responses API)",
  provider: "openai-responses",
};

export function builtInChoice(model: string): ModelChoice {
  return { provider: "built-in", baseUrl: "", model, callsTools: true, contextTokens: null };
}

export function serverChoice({ provider, baseUrl }: Preset, model: string): ModelChoice {
  return { provider, baseUrl, model, callsTools: true, contextTokens: null };
}

type Server = Pick<ModelChoice, "provider" | "baseUrl">;

export function sameServer(one: Server, other: Server): boolean {
  const address = ({ baseUrl }: Server) => baseUrl.trim().replace(/\/+$/, "");
  return one.provider === other.provider && address(one) === address(other);
}

export function isAzure({ baseUrl }: Server): boolean {
  return /^https?:\/\/[^/]+\.azure\.com(\/|$)/i.test(baseUrl);
}

/** The preset that a choice came from, even if its address was changed. */
export function presetOf(choice: Server, presets: Preset[]): Preset {
  const ofProtocol = presets.find(({ provider }) => provider === choice.provider);
  const unlisted = choice.provider === OTHER.provider ? OTHER : (ofProtocol ?? OTHER);
  const fits = (preset: Preset) => sameServer(preset, choice) || [preset, choice].every(isAzure);
  return presets.find(fits) ?? unlisted;
}

export function modelName({ provider, model }: ModelChoice, builtIn: BuiltInModel[]): string {
  if (provider !== "built-in") return model;
  const folderName = model.split(/[\\/]/).findLast(Boolean);
  return builtIn.find(({ id }) => id === model)?.label ?? folderName ?? model;
}

/** Reads a context size as typed. Null is the default, and undefined is no size at all. */
export function parseTokens(text: string): number | null | undefined {
  const digits = text.replaceAll(/[\s,_]/g, "");
  if (digits === "") return null;
  return /^[1-9]\d{0,8}$/.test(digits) ? Number(digits) : undefined;
}

export function sameModel(one: ModelChoice, other: ModelChoice): boolean {
  return sameServer(one, other) && one.model === other.model;
}

/** Where a model runs, in a word or two. */
export function serverName(choice: ModelChoice, presets: Preset[]): string {
  if (choice.provider === "built-in") return "on this device";
  return (
    presets.find((preset) => sameServer(preset, choice))?.label ?? new URL(choice.baseUrl).host
  );
}
