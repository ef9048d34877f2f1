<!-- @component Merges what someone else has changed with the user's own edits. -->
<script lang="ts" generics="T extends { diff: FileDiff[]; risks: Risks; conflict: boolean }">
  import type { FileDiff, Risks, Side } from "../../../api";
  import { Notice } from "../../../shared";
  import Changes from "../../../shared/team/Changes.svelte";
  import ReviewDialog, { type Choice } from "../../../shared/team/ReviewDialog.svelte";
  import TestStanding from "../../../shared/tests/TestStanding.svelte";

  interface Props {
    playbook: string;
    title: string;
    description: string;
    /** The label of the button, where there is no conflict. */
    action: string;
    load: () => Promise<T | null>;
    merge: (review: T, onConflict: Side | null) => Promise<void>;
    onclose: () => void;
  }

  let { playbook, title, description, action, load, merge, onclose }: Props = $props();

  function choices(review: T): Choice[] {
    if (!review.conflict)
      return [{ label: action, variant: "primary", run: () => merge(review, null) }];
    return [
      { label: "Replace mine with theirs", run: () => merge(review, "theirs") },
      { label: "Keep mine as it is", run: () => merge(review, "mine") },
    ];
  }
</script>

<ReviewDialog {title} {description} {load} {choices} {onclose}>
  {#snippet children({ diff, risks, conflict })}
    {#if conflict}
      <Notice tone="warning">
        You both changed the same lines, so the two versions cannot be combined. Choose which one to
        keep.
      </Notice>
    {/if}
    <TestStanding {playbook} revision={null} />
    <Changes {diff} {risks} />
  {/snippet}
</ReviewDialog>
