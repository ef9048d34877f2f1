<script lang="ts">
  import CircleAlert from "@lucide/svelte/icons/circle-alert";
  import History from "@lucide/svelte/icons/history";
  import { Button, EmptyState } from "../../shared";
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
    text="Every save adds a revision that you can compare and restore."
  />
{:else}
  {#key `${head} ${tries}`}
    {#await commands.history(editor.id)}
      <EmptyState loading title="Loading the history" />
    {:then revisions}
      <Revisions {editor} {revisions} {head} />
    {:catch thrown}
      {const text = $derived(errorOf(thrown).message)}
      <EmptyState failure icon={CircleAlert} title="The history did not load" {text}>
        <Button onclick={() => tries++}>Try again</Button>
      </EmptyState>
    {/await}
  {/key}
{/if}
