import { svelte } from "@sveltejs/vite-plugin-svelte";
import { defineConfig } from "vitest/config";

export default defineConfig(({ mode }) => ({
  plugins: [svelte()],
  clearScreen: false,
  server: { port: 1420, strictPort: true },
  // The content security policy refuses fonts in data: URLs.
  build: {
    target: "safari16",
    assetsInlineLimit: 0,
    reportCompressedSize: false,
    chunkSizeWarningLimit: 700,
    rolldownOptions: {
      input: ["index.html", "quick.html"].map((page) => `${import.meta.dirname}/${page}`),
    },
  },
  // Tests run in Node, where Svelte would otherwise resolve to its server build.
  resolve: mode === "test" ? { conditions: ["browser"] } : {},
  test: { environment: "jsdom", include: ["src/**/*.test.ts"], css: { include: [/tokens/] } },
}));
