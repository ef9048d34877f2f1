<!-- @component The playbook that something is kept for, and a search for another. -->
<script lang="ts" module>
  export interface Picked {
    id: string;
    name: string;
  }
</script>

<script lang="ts">
  import { commands } from "../../api";
  import { Button, SearchField, watch } from "../../shared";

  let { picked = $bindable() }: { picked: Picked | null } = $props();

  const MOST_SHOWN = 6;
  let query = $state("");

  const found = watch(
    () => (picked ? null : query),
    (query) => commands.listPlaybooks({ query, tag: null, trashed: false }),
  );
</script>

{#if picked}
  <div>
    <p class="truncate">For <b>{picked.name}</b></p>
    <Button size="small" variant="ghost" onclick={() => (picked = null)}>Choose another</Button>
  </div>
{:else}
  <SearchField label="Which playbook is it for?" bind:value={query} />
  <div>
    {#each found.value?.slice(0, MOST_SHOWN) ?? [] as { id, callName } (id)}
      <Button size="small" onclick={() => (picked = { id, name: callName })}>{callName}</Button>
    {:else}
      <p class="muted">{found.failure?.message ?? (found.value ? "No playbook matches." : "")}</p>
    {/each}
  </div>
{/if}

<style>
  div {
    display: flex;
    flex: none;
    flex-wrap: wrap;
    align-items: center;
    gap: var(--space-2);
  }

  b {
    font-weight: 550;
  }
</style>
