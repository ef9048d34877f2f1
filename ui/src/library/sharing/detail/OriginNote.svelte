<!-- @component The public playbook that this is a copy of, and whether that has moved on. -->
<script lang="ts">
  import GitFork from "@lucide/svelte/icons/git-fork";
  import { onMount } from "svelte";
  import { commands, errorOf, type CopyOrigin, type OriginUpdate, type Side } from "../../../api";
  import { Button, coalesced, Notice, toasts } from "../../../shared";
  import MergeDialog from "../review/MergeDialog.svelte";
  import { sharing } from "../../../shared/team/sharing.svelte";
  import Fact from "./Fact.svelte";

  let { id, unsaved }: { id: string; unsaved: boolean } = $props();

  let origin = $state.raw<CopyOrigin | null>(null);
  let behind = $state(false);
  let failure = $state<string | null>(null);
  let merging = $state(false);

  const syncedAt = $derived(sharing.status?.syncedAt);

  const check = coalesced(async () => {
    try {
      behind = (await commands.checkOrigin(id)) !== null;
      failure = null;
    } catch (thrown) {
      failure = errorOf(thrown).message;
    }
  });

  async function merge({ release }: OriginUpdate, onConflict: Side | null) {
    await commands.mergeOrigin(id, release, onConflict);
    toasts.show(
      onConflict === "mine" ? "Kept your copy as it was" : "Added the changes to your copy",
    );
  }

  onMount(async () => void (origin = await commands.originOf(id)));

  $effect(() => {
    void syncedAt;
    if (origin && sharing.signedIn && !merging) void check();
  });
</script>

{#if origin}
  <Fact icon={GitFork}>
    Copied from {origin.owner}/{origin.name}{#if failure}. {failure}{/if}
  </Fact>
  {#if behind}
    <Notice tone="accent">
      The original has a newer version.
      {#if unsaved}Save or discard your changes first.{/if}
      {#snippet actions()}
        <Button size="small" disabled={unsaved} onclick={() => (merging = true)}>
          Review and merge
        </Button>
      {/snippet}
    </Notice>
  {/if}
  {#if merging}
    <MergeDialog
      playbook={id}
      title="Merge from {origin.owner}/{origin.name}?"
      description="Merging adds these changes by its owner to your copy, and keeps your own edits. Your current version stays in the history."
      action="Merge"
      load={() => commands.checkOrigin(id)}
      {merge}
      onclose={() => (merging = false)}
    />
  {/if}
{/if}
