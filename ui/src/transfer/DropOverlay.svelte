<script lang="ts">
  import Download from "@lucide/svelte/icons/download";
  import { onFileDrag } from "../api";
  import { afterFirstPaint } from "../shared";

  let { ondrop }: { ondrop: (paths: string[]) => void } = $props();
  let hovering = $state(false);

  afterFirstPaint(() =>
    onFileDrag((drag) => {
      hovering = drag.kind === "over";
      if (drag.kind === "drop" && !drag.target?.closest("[data-takes-files]")) ondrop(drag.paths);
    }),
  );
</script>

{#if hovering}
  <div class="overlay" role="status">
    <div class="target">
      <span><Download size={24} /></span>
      <h2>Drop to import</h2>
      <p>Folders, zips, notes, Word files, PDFs and web pages. You see a preview first.</p>
    </div>
  </div>
{/if}

<style>
  .overlay {
    position: fixed;
    inset: 0;
    z-index: 60;
    display: grid;
    padding: var(--space-3);
    background: color-mix(in srgb, var(--bg) 80%, transparent);
    pointer-events: none;
    animation: appear var(--quick);
  }

  .target {
    display: grid;
    place-content: center;
    justify-items: center;
    gap: var(--space-1);
    border: 1.5px dashed var(--accent-text);
    border-radius: var(--radius-large);
    background: color-mix(in srgb, var(--accent-soft) 85%, transparent);
  }

  span {
    display: grid;
    place-items: center;
    width: 56px;
    height: 56px;
    margin-bottom: var(--space-3);
    border-radius: 16px;
    background: var(--accent);
    color: var(--on-accent);
  }

  h2 {
    font-size: var(--text-title);
    letter-spacing: -0.02em;
  }

  p {
    color: var(--text-soft);
  }
</style>
