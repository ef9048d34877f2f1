<!-- @component Brings an original's later releases into the user's copy of it. -->
<script lang="ts">
  import { commands, type CopyOrigin, type OriginUpdate } from "../../../api";
  import { Notice, toasts } from "../../../shared";
  import Changes from "./Changes.svelte";
  import ReviewDialog, { type Choice } from "../../../shared/team/ReviewDialog.svelte";

  let { id, origin, onclose }: { id: string; origin: CopyOrigin; onclose: () => void } = $props();

  function choices({ release, conflict }: OriginUpdate): Choice[] {
    const merge = (onConflict: "mine" | "theirs" | null) => async () => {
      await commands.mergeOrigin(id, release, onConflict);
      toasts.show(onConflict === "mine" ? "Kept your copy as it was" : "Merged the release");
    };
    if (!conflict) return [{ label: "Merge", variant: "primary", run: merge(null) }];
    return [
      { label: "Replace mine with theirs", run: merge("theirs") },
      { label: "Keep mine as it is", run: merge("mine") },
    ];
  }
</script>

<ReviewDialog
  title="Merge from {origin.owner}/{origin.name}?"
  description="This is what its owner has changed since you copied or last merged it. Your copy as it is now stays in the history."
  load={() => commands.checkOrigin(id)}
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
