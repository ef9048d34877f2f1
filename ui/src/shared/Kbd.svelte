<script lang="ts">
  import { keyLabels } from "./keys";

  let { shortcut }: { shortcut: string } = $props();
</script>

<span>
  {#each keyLabels(shortcut) as key (key)}<kbd>{key}</kbd>{/each}
</span>

<style>
  span {
    display: inline-flex;
    flex: none;
    gap: 2px;
  }

  kbd {
    min-width: 18px;
    padding: 0 var(--space-1);
    border: 1px solid var(--border);
    border-radius: var(--radius-small);
    color: var(--text-muted);
    font: 500 var(--text-xs) / 16px var(--font);
    text-align: center;
  }
</style>
