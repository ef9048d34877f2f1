<script lang="ts">
  import { commands, type Playbook, type Update } from "../../../api";
  import Rivals from "../../../shared/playbook/Rivals.svelte";
  import { Notice, toasts } from "../../../shared";
  import Changes from "../../../shared/team/Changes.svelte";
  import ReviewDialog from "../../../shared/team/ReviewDialog.svelte";
  import TestStanding from "../../../shared/tests/TestStanding.svelte";

  let { playbook, onclose }: { playbook: Playbook; onclose: () => void } = $props();

  async function accept({ revision }: Update) {
    const { callName } = await commands.acceptUpdate(playbook.id, revision);
    toasts.show(`Updated ${callName}`);
  }
</script>

<ReviewDialog
  title="Update {playbook.name}?"
  description="The agent keeps using your current version until you accept this one."
  load={() => commands.reviewUpdate(playbook.id)}
  choices={(update) => [{ label: "Accept update", variant: "primary", run: () => accept(update) }]}
  {onclose}
>
  {#snippet children({ revision, name, owner, diff, risks, credits })}
    {#if credits.length > 0}<Notice>
        It has changes that {credits.join(", ")} suggested.
      </Notice>{/if}
    {#if owner !== playbook.owner}
      <Notice tone="warning">It has a new owner: {owner}, in place of {playbook.owner}.</Notice>
    {/if}
    {#if name !== playbook.name}<Notice tone="accent">It is now named {name}.</Notice>{/if}
    <Rivals proposal={{ kind: "revision", revision }} />
    <TestStanding playbook={playbook.id} {revision} />
    <Changes {diff} {risks} />
  {/snippet}
</ReviewDialog>
