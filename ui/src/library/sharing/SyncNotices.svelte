<!-- @component What a sync did that the user did not ask for. Each stays until it is dismissed. -->
<script lang="ts">
  import X from "@lucide/svelte/icons/x";
  import { commands } from "../../api";
  import { Button, Notice } from "../../shared";
  import { sharing } from "../../shared/team/sharing.svelte";
</script>

{#if sharing.failure || sharing.notices.length > 0}
  <div>
    {#if sharing.failure}<Notice tone="danger">{sharing.failure}</Notice>{/if}
    {#each sharing.notices as { id, message } (id)}
      <Notice tone="warning">
        {message}
        {#snippet actions()}
          <Button
            variant="ghost"
            size="small"
            icon={X}
            aria-label="Dismiss the notice"
            onclick={() => commands.dismissNotice(id).then(sharing.load)}
          />
        {/snippet}
      </Notice>
    {/each}
  </div>
{/if}

<style>
  div {
    display: flex;
    flex: none;
    flex-direction: column;
    gap: var(--space-1);
    max-height: 30vh;
    padding: var(--space-2);
    overflow-y: auto;
    border-top: 1px solid var(--border);
    font-size: var(--text-sm);
  }
</style>
