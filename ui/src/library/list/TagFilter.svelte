<script lang="ts">
  import type { TagCount } from "../../api";

  interface Props {
    tags: TagCount[];
    chosen: string | null;
    onchange: (tag: string | null) => void;
  }

  let { tags, chosen, onchange }: Props = $props();
</script>

<div role="group" aria-label="Filter by tag">
  <button aria-pressed={chosen === null} onclick={() => onchange(null)}>Any tag</button>
  {#each tags as { name, count } (name)}
    <button
      aria-pressed={chosen === name}
      aria-label="Tagged {name}: {count}"
      onclick={() => onchange(chosen === name ? null : name)}
    >
      <span class="truncate" dir="auto">{name}</span>
      <small>{count}</small>
    </button>
  {/each}
</div>

<style>
  div {
    display: flex;
    flex-wrap: wrap;
    gap: 2px;
    max-height: 88px;
    overflow-y: auto;
  }

  button {
    display: flex;
    align-items: center;
    gap: 5px;
    max-width: 160px;
    height: 24px;
    padding: 0 var(--space-2);
    border-radius: 6px;
    outline-offset: -2px;
    color: var(--text-soft);
    font-size: var(--text-sm);
    font-weight: 500;
  }

  button:hover {
    background: var(--bg-hover);
  }

  button[aria-pressed="true"] {
    background: var(--accent-soft);
    color: var(--accent-text);
  }

  small {
    color: var(--text-muted);
    font-size: var(--text-xs);
    font-weight: 400;
  }
</style>
