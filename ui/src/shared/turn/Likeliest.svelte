<!-- @component With no model to choose a playbook, the user picks among the likeliest few. -->
<script lang="ts">
  import BookOpen from "@lucide/svelte/icons/book-open";
  import { commands, type Turn } from "../../api";
  import { Button, Notice } from "../index";
  import NameRow from "./NameRow.svelte";

  interface Props {
    turn: Turn;
    /** Given for the last turn only. */
    onpick?: (playbook: string) => unknown;
    onsetup: () => unknown;
  }

  let { turn, onpick, onsetup }: Props = $props();

  const likeliest = $derived(
    commands.explainTurn(turn.id).then(
      (reasons) => reasons?.candidates.filter(({ listed }) => listed) ?? [],
      () => [],
    ),
  );
</script>

{#await likeliest then found}
  <Notice tone="accent">
    {#if found.length > 0 && onpick}
      No model is set up to choose a playbook. Is it one of these?
      <NameRow label="Playbooks that may fit">
        {#each found as { playbook, name } (playbook)}
          <Button size="small" icon={BookOpen} onclick={() => onpick(playbook)}>{name}</Button>
        {/each}
      </NameRow>
    {:else}
      {turn.error?.message}
    {/if}
    {#snippet actions()}<Button size="small" onclick={onsetup}>Set up a model</Button>{/snippet}
  </Notice>
{/await}
