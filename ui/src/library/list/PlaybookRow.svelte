<script lang="ts">
  import Pin from "@lucide/svelte/icons/pin";
  import { Badge, clip } from "../../shared";
  import RowMarks from "../sharing/RowMarks.svelte";
  import { sharing } from "../../shared/team/sharing.svelte";
  import { needsUser } from "../../shared/team/states";
  import { isSaved, type Row } from "../library.svelte";

  const SEPARATOR = " · ";

  let { row }: { row: Row } = $props();

  const playbook = $derived(isSaved(row) ? row : null);
  const shared = $derived(sharing.shared.get(row.id));
  const trouble = $derived(shared && needsUser(shared) && shared.reason);
  const labels = $derived(trouble ? [] : [playbook?.owner, playbook?.title].filter(Boolean));
  const line = $derived(trouble || clip(row.description, 200) || "No description");
</script>

<div class="playbook">
  <div class="top">
    <span
      class={["name", "truncate", { muted: !playbook?.enabled || playbook.withdrawn }]}
      dir="auto"
    >
      {playbook?.callName ?? (row.name || "New playbook")}
    </span>
    {#if playbook?.pinned}<Pin size={12} role="img" aria-label="Pinned" />{/if}
    <span class="badges">
      {#if !playbook || playbook.hasDraft}<Badge tone="accent">Draft</Badge>{/if}
      {#if playbook && !playbook.enabled}<Badge>Off</Badge>{/if}
      {#if playbook}<RowMarks {playbook} />{/if}
    </span>
  </div>
  <p class="truncate" dir="auto">
    {#each labels as label, index (index)}<bdi>{label}</bdi>{SEPARATOR}{/each}{line}
  </p>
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
    /* Under its name, whichever way it runs. */
    text-align: left;
  }
</style>
