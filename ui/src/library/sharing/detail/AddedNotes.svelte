<!-- @component What became of an added playbook on the server. -->
<script lang="ts">
  import type { Playbook } from "../../../api";
  import { Button, Notice } from "../../../shared";
  import UpdateDialog from "../review/UpdateDialog.svelte";
  import { sharing } from "../../../shared/team/sharing.svelte";

  let { playbook }: { playbook: Playbook } = $props();

  let reviewing = $state(false);

  const added = $derived(sharing.added.get(playbook.id));
</script>

{#if playbook.withdrawn}
  <Notice tone="warning">It is no longer public, so the agent no longer uses it.</Notice>
{/if}
{#if added?.problem}<Notice tone="danger">{added.problem}</Notice>{/if}
{#if added?.update}
  <Notice tone="accent">
    A new release waits for your review.
    {#snippet actions()}
      <Button size="small" onclick={() => (reviewing = true)}>Review update</Button>
    {/snippet}
  </Notice>
{/if}

{#if reviewing}<UpdateDialog {playbook} onclose={() => (reviewing = false)} />{/if}
