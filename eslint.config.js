import js from "@eslint/js";
import svelte from "eslint-plugin-svelte";
import { defineConfig, globalIgnores } from "eslint/config";
import globals from "globals";
import ts from "typescript-eslint";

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
    rules: {
      "no-restricted-imports": [
        "error",
        {
          patterns: [
            {
              group: ["@tauri-apps/*", "**/api/*"],
              message: "Reach the back end through ui/src/api/index.ts.",
            },
          ],
        },
      ],
    },
  },
);
