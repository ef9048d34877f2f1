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
  <Notice tone="warning">
    This playbook is no longer shared, so the agent has stopped using it.
  </Notice>
{/if}
{#if added?.problem}<Notice tone="danger">{added.problem}</Notice>{/if}
{#if added?.update}
  <Notice tone="accent">
    There is a new version. Review it to start using it.
    {#snippet actions()}
      <Button size="small" onclick={() => (reviewing = true)}>Review update</Button>
    {/snippet}
  </Notice>
{/if}

{#if reviewing}<UpdateDialog {playbook} onclose={() => (reviewing = false)} />{/if}
