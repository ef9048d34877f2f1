<!-- @component Takes dropped files: a view attaches them, unless they are plainly playbooks. -->
<script lang="ts">
  import Download from "@lucide/svelte/icons/download";
  import Paperclip from "@lucide/svelte/icons/paperclip";
  import { commands, onFileDrag } from "../api";
  import { afterFirstPaint } from "../shared";
  import { dropTaker, type DropTaker } from "../shared/drops.svelte";
  import { isRunFile } from "../shared/run/files.svelte";

  let { onimport }: { onimport: (paths: string[]) => unknown } = $props();

  interface Sorted {
    taker: DropTaker | null;
    toAttach: string[];
    toImport: string[];
  }

  let hovering = $state.raw<Sorted | null>(null);
  let drags = 0;

  async function sort(paths: string[]): Promise<Sorted> {
    const taker = dropTaker();
    const playbooks = taker ? await commands.plainlyPlaybooks(paths) : paths;
    const toImport = paths.filter((path) => isRunFile(path) || playbooks.includes(path));
    return { taker, toImport, toAttach: paths.filter((path) => !toImport.includes(path)) };
  }

  afterFirstPaint(() =>
    onFileDrag(async (drag) => {
      const number = ++drags;
      hovering = null;
      if (drag.kind === "leave") return;
      const sorted = await sort(drag.paths);
      if (drag.kind === "enter") {
        if (number === drags) hovering = sorted;
        return;
      }
      if (sorted.toAttach.length > 0) await sorted.taker?.take(sorted.toAttach);
      if (sorted.toImport.length > 0) await onimport(sorted.toImport);
    }),
  );
</script>

{#if hovering}
  <div class="overlay" role="status">
    <div class="target">
      {#if hovering.taker && hovering.toAttach.length > 0}
        <span><Paperclip size={24} /></span>
        <h2>Drop to attach {hovering.taker.where}</h2>
        <p>
          {hovering.toImport.length > 0
            ? "The folders, zips and playbooks among these are imported instead."
            : "To turn a file into a playbook, drop it on the Playbooks page instead."}
        </p>
      {:else if hovering.toImport.length > 0 && hovering.toImport.every(isRunFile)}
        <span><Download size={24} /></span>
        <h2>Drop to open the run</h2>
        <p>You see a preview first.</p>
      {:else}
        <span><Download size={24} /></span>
        <h2>Drop to import</h2>
        <p>Folders, zips, notes, Word files, PDFs and web pages. You see a preview first.</p>
      {/if}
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
