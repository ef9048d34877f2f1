import { expect, test } from "vitest";
import type { Preset } from "../../api";
import { builtInChoice, modelName, OTHER, parseTokens, presetOf } from "./choice";

const presets: Preset[] = [
  { label: "Hosted", provider: "openai", baseUrl: "https://hosted.invalid/v1", needsKey: true },
  { label: "Ollama", provider: "ollama", baseUrl: "http://ollama.invalid", needsKey: false },
];

test("a saved server finds its preset by address, and else by protocol", () => {
  const labelOf = (provider: Preset["provider"], baseUrl: string) =>
    presetOf({ provider, baseUrl }, presets).label;
  expect(labelOf("openai", "https://hosted.invalid/v1/")).toBe("Hosted");
  expect(labelOf("openai", "https://mine.invalid/v1")).toBe(OTHER.label);
  expect(labelOf("ollama", "http://mine.invalid")).toBe("Ollama");
});

test("a built-in model is called by its label, and a folder by its last part", () => {
  const known = {
    id: "a/b",
    label: "Small",
    note: "",
    bytes: 1,
    downloaded: true,
    recommended: true,
  };
  expect(modelName(builtInChoice("a/b"), [known])).toBe("Small");
  expect(modelName(builtInChoice("/models/mine/"), [known])).toBe("mine");
  expect(modelName(builtInChoice("C:\\models\\mine"), [known])).toBe("mine");
});

test.each([
  ["", null],
  [" 32,768 ", 32_768],
  ["0", undefined],
  ["-1", undefined],
  ["8k", undefined],
  ["99999999999", undefined],
])("the context size %j reads as %j", (text, tokens) => {
  expect(parseTokens(text)).toBe(tokens);
});
