import { svelte } from "@sveltejs/vite-plugin-svelte";
import { defineConfig, type Plugin } from "vitest/config";

const iconFrame: Plugin = {
  name: "icon-frame",
  enforce: "pre",
  resolveId: (source, importer) =>
    source === "../Icon.svelte" && importer?.includes("@lucide")
      ? `${import.meta.dirname}/src/shared/IconFrame.svelte`
      : null,
};

/** KaTeX lists each font in three formats, all of which would end up in the binary. */
const woff2Only: Plugin = {
  name: "woff2-only",
  enforce: "pre",
  transform: {
    filter: { id: /katex\.css$/ },
    handler: (css) => css.replace(/, url\([^)]+\) format\("(?:woff|truetype)"\)/g, ""),
  },
};

export default defineConfig(({ mode }) => ({
  plugins: [iconFrame, woff2Only, svelte()],
  // Bundled ahead, the icons would keep their own frame in development.
  optimizeDeps: { exclude: ["@lucide/svelte"] },
  clearScreen: false,
  server: { port: 1420, strictPort: true },
  build: {
    // For an older one, :dir() would be rewritten as a list of languages.
    target: "safari16.4",
    // The content security policy refuses fonts in data: URLs.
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
