<!-- @component Where playbooks can be added from: the team's server, each source, or a new one. -->
<script lang="ts">
  import Plus from "@lucide/svelte/icons/plus";
  import { sharing } from "../../shared/team/sharing.svelte";
  import { shortName, sources } from "./sources.svelte";

  const open = $derived(typeof sources.current === "string" ? sources.current : sources.current.id);
</script>

{#snippet tab(id: string, label: string, hint?: string)}
  <button
    type="button"
    aria-pressed={open === id}
    title={hint}
    onclick={() => (sources.chosen = id)}
  >
    {#if id === "add"}<Plus size={12} />{/if}
    <span class="truncate" dir="auto">{label}</span>
  </button>
{/snippet}

<div role="group" aria-label="Sources">
  {#if sharing.hasServer}{@render tab("team", "Your team")}{/if}
  {#each sources.all as source (source.id)}
    {@render tab(source.id, shortName(source), source.label)}
  {/each}
  {@render tab("add", "Add a repository")}
</div>

<style>
  div {
    display: flex;
    flex: none;
    flex-wrap: wrap;
    gap: var(--space-1);
    max-height: 30%;
    padding: 2px var(--space-3) var(--space-2);
    overflow-y: auto;
  }

  button {
    display: flex;
    align-items: center;
    gap: var(--space-1);
    max-width: 100%;
    height: 24px;
    padding: 0 10px;
    border: 1px solid var(--border);
    border-radius: 12px;
    background: none;
    color: var(--text-soft);
    font-size: var(--text-sm);
  }

  [aria-pressed="true"] {
    border-color: transparent;
    background: var(--accent-soft);
    color: var(--accent-text);
  }
</style>
