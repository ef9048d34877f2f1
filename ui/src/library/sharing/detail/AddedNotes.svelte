<!-- @component What became of an added playbook on the server. -->
<script lang="ts">
  import MessageSquareDiff from "@lucide/svelte/icons/message-square-diff";
  import type { Playbook } from "../../../api";
  import { Button, Notice } from "../../../shared";
  import UpdateDialog from "../review/UpdateDialog.svelte";
  import { sharing } from "../../../shared/team/sharing.svelte";
  import Fact from "./Fact.svelte";

  let { playbook }: { playbook: Playbook } = $props();

  let reviewing = $state(false);

  const added = $derived(sharing.added.get(playbook.id));
  const suggested = $derived(sharing.sent.find((one) => one.playbook === added?.publicId));
</script>

{#if playbook.withdrawn}
  <Notice tone="warning">
    This playbook is no longer shared, so the agent has stopped using it.
  </Notice>
{/if}
{#if suggested}<Fact icon={MessageSquareDiff}>{suggested.verdict}</Fact>{/if}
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
