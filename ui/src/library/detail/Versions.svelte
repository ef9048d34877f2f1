<script lang="ts">
  import History from "@lucide/svelte/icons/history";
  import { EmptyState, FailureState } from "../../shared";
  import { commands, errorOf } from "../../api";
  import type { Editor } from "../editor.svelte";
  import Revisions from "./Revisions.svelte";

  let { editor }: { editor: Editor } = $props();

  const head = $derived(editor.playbook?.revision);
  let tries = $state(0);
</script>

{#if head === undefined}
  <EmptyState
    icon={History}
    title="No history yet"
    text="Each time you save, a version is kept here. You can go back to any of them."
  />
{:else}
  {#key `${head} ${tries}`}
    {#await commands.history(editor.id)}
      <EmptyState loading title="Loading the history" />
    {:then revisions}
      <Revisions {editor} {revisions} {head} />
    {:catch thrown}
      {const text = $derived(errorOf(thrown).message)}
      <FailureState title="The history did not load" {text} onretry={() => tries++} />
    {/await}
  {/key}
{/if}
