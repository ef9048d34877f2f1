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
      // Otherwise the quick window loads every shared component for the few that it uses.
      treeshake: { moduleSideEffects: [{ test: /shared[\\/]index\.ts$/, sideEffects: false }] },
    },
  },
  // Tests run in Node, where Svelte would otherwise resolve to its server build.
  resolve: mode === "test" ? { conditions: ["browser"] } : {},
  test: {
    environment: "jsdom",
    setupFiles: ["test-setup.ts"],
    include: ["src/**/*.test.ts"],
    css: { include: [/tokens/] },
  },
}));
