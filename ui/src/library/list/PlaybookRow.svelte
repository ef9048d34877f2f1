<script lang="ts">
  import Pin from "@lucide/svelte/icons/pin";
  import { Badge } from "../../shared";
  import { isSaved, type Row } from "../library.svelte";

  let { row }: { row: Row } = $props();

  const playbook = $derived(isSaved(row) ? row : null);
</script>

<div class="playbook">
  <div class="top">
    <span class={["name", "truncate", { muted: !playbook?.enabled }]} dir="auto">
      {row.name || "New playbook"}
    </span>
    {#if playbook?.pinned}<Pin size={12} role="img" aria-label="Pinned" />{/if}
    <span class="badges">
      {#if !playbook || playbook.hasDraft}<Badge tone="accent">Draft</Badge>{/if}
      {#if playbook && !playbook.enabled}<Badge>Off</Badge>{/if}
    </span>
  </div>
  <p class="truncate" dir="auto">{row.description.slice(0, 200) || "No description"}</p>
</div>

<style>
  .playbook {
    flex: 1;
    min-width: 0;
    color: var(--text-muted);
  }

  .top,
  .badges {
    display: flex;
    align-items: center;
    gap: 6px;
  }

  .name {
    font-weight: 550;
  }

  .name:not(.muted) {
    color: var(--text);
  }

  .badges {
    margin-left: auto;
  }

  p {
    font-size: var(--text-sm);
  }
</style>
