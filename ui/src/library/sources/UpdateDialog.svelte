<!-- @component Merges what has changed in a playbook's source with the user's own edits. -->
<script lang="ts">
  import { commands, type InstalledPlaybook, type Side, type SourceUpdate } from "../../api";
  import { Notice, toasts } from "../../shared";
  import ReviewDialog, { type Choice } from "../../shared/team/ReviewDialog.svelte";
  import Changes from "../sharing/review/Changes.svelte";

  let { playbook, onclose }: { playbook: InstalledPlaybook; onclose: () => void } = $props();

  function choices({ shown, conflict }: SourceUpdate): Choice[] {
    const { id, name } = playbook;
    const merge = (side: Side | null) => async () => {
      await commands.acceptSourceUpdate(id, shown, side);
      toasts.show(side === "mine" ? `Kept ${name} as it was` : `Updated ${name}`);
    };
    if (!conflict) return [{ label: "Update", variant: "primary", run: merge(null) }];
    return [
      { label: "Replace mine with theirs", run: merge("theirs") },
      { label: "Keep mine as it is", run: merge("mine") },
    ];
  }
</script>

<ReviewDialog
  title="Update {playbook.name}?"
  description="This is what has changed in {playbook.source}. It is merged with your own edits, and the playbook as it is now stays in the history."
  load={() => commands.reviewSourceUpdate(playbook.id)}
  {choices}
  {onclose}
>
  {#snippet children({ diff, risks, conflict })}
    {#if conflict}
      <Notice tone="warning">
        You changed some of the same lines, so the two cannot be merged. Choose one whole.
      </Notice>
    {/if}
    <Changes {diff} {risks} />
  {/snippet}
</ReviewDialog>
