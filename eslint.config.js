import js from "@eslint/js";
import svelte from "eslint-plugin-svelte";
import { defineConfig, globalIgnores } from "eslint/config";
import globals from "globals";
import ts from "typescript-eslint";

const FEATURES = ["chat", "inbox", "library", "quick", "runs", "settings", "transfer"];

const onlyThroughApi = {
  group: ["@tauri-apps/*", "**/api/*"],
  message: "Reach the back end through ui/src/api/index.ts.",
};

/** What a file `depth` folders into `folder` may not import: another feature, or the shell. */
function keptApart(folder, depth) {
  const others = [...FEATURES, "shell"].filter((other) => other !== folder);
  const apart = {
    regex: `^(\\.\\./){${depth}}(${others.join("|")})/`,
    message: "Features meet in shell/. Move what two of them need to shared/.",
  };
  return {
    files: [`ui/src/${folder}/${"*/".repeat(depth - 1)}*.{ts,svelte}`],
    rules: { "no-restricted-imports": ["error", { patterns: [onlyThroughApi, apart] }] },
  };
}

export default defineConfig(
  globalIgnores(["target", "gen", "ui/dist", "ui/src/api/bindings.ts"]),
  js.configs.recommended,
  ts.configs.strict,
  svelte.configs.recommended,
  { files: ["ui/src/**", "scripts/lib/bench/*.js"], languageOptions: { globals: globals.browser } },
  { ignores: ["ui/src/**"], languageOptions: { globals: globals.node } },
  {
    files: ["**/*.svelte", "**/*.svelte.ts"],
    languageOptions: { parserOptions: { parser: ts.parser } },
    // svelte-check finds undefined names, and unlike this rule it knows about types.
    rules: { "no-undef": "off" },
  },
  {
    files: ["ui/src/**"],
    ignores: ["ui/src/api/**"],
    rules: { "no-restricted-imports": ["error", { patterns: [onlyThroughApi] }] },
  },
  [...FEATURES, "shared"].flatMap((folder) =>
    [1, 2, 3, 4].map((depth) => keptApart(folder, depth)),
  ),
);
