<!-- @component Names a playbook that a turn used, and opens it as it was then. -->
<script lang="ts">
  import BookOpen from "@lucide/svelte/icons/book-open";
  import type { UsedPlaybook } from "../api";
  import { HOW } from "../shared/playbook/how";
  import RevisionDialog from "../shared/playbook/RevisionDialog.svelte";
  import RunOffer from "./RunOffer.svelte";
  import { Tooltip } from "../shared";

  /** `followed` says that the turn has ended, and was no run. */
  let { used, followed }: { used: UsedPlaybook; followed: boolean } = $props();

  let open = $state(false);
</script>

<div class="used">
  <Tooltip text="Show the version that was used">
    {#snippet children(props)}
      <button {...props} type="button" class="chip" onclick={() => (open = true)}>
        <BookOpen size={13} />
        <span class="truncate">{used.name}</span>
      </button>
    {/snippet}
  </Tooltip>
  <span class="how">{HOW[used.how]}</span>
  {#if followed}<RunOffer {used} />{/if}
</div>

{#if open}
  <RevisionDialog revision={used.revision} onclose={() => (open = false)} />
{/if}

<style>
  .used {
    display: flex;
    align-items: center;
    gap: var(--space-2);
    font-size: var(--text-sm);
    animation: appear 200ms;
  }

  .chip {
    display: flex;
    align-items: center;
    gap: 6px;
    min-width: 0;
    height: 24px;
    padding: 0 10px 0 9px;
    border-radius: 12px;
    background: var(--accent-soft);
    color: var(--accent-text);
    font-weight: 550;
    transition: box-shadow var(--quick);
  }

  .chip:hover {
    box-shadow: inset 0 0 0 1px currentColor;
  }

  .how {
    color: var(--text-muted);
    white-space: nowrap;
  }
</style>
