<!-- @component Why a turn used the playbook that it did, and the way to correct it. -->
<script lang="ts">
  import CircleHelp from "@lucide/svelte/icons/circle-question-mark";
  import { commands, type Turn } from "../../api";
  import { Button, Dialog, EmptyState, FailureState, watch } from "../../shared";
  import Candidates from "./Candidates.svelte";
  import CorrectionDialog from "./CorrectionDialog.svelte";
  import { questionOf, searchesOf, storyOf } from "./story";

  interface Props {
    turn: Turn;
    later: number;
    oncorrect: (playbook: string | null) => Promise<void>;
    onclose: () => void;
  }

  let { turn, later, oncorrect, onclose }: Props = $props();

  const reasons = watch(() => turn.id, commands.explainTurn, { topics: ["conversations"] });
  const continued = $derived(reasons.value?.occasion === "continued");
  let correcting = $state(false);
</script>

{#if correcting}
  <CorrectionDialog
    {turn}
    {later}
    candidates={reasons.value?.candidates ?? []}
    {oncorrect}
    {onclose}
  />
{:else}
  <Dialog size="medium" title={questionOf(turn)} {onclose}>
    {#if reasons.failure}
      {const text = $derived(reasons.failure.message)}
      <FailureState title="The explanation did not load" {text} onretry={reasons.load} />
    {:else if reasons.value === undefined}
      <EmptyState loading title="Loading the explanation" />
    {:else if reasons.value === null}
      <EmptyState
        icon={CircleHelp}
        title="No explanation was saved"
        text="This reply was imported, or the app closed before it ended."
      />
    {:else}
      {const { choice, basis } = $derived(storyOf(turn, reasons.value))}
      <div class="story">
        <p class="choice">{choice}</p>
        <p>{basis}</p>
        {#each searchesOf(turn) as query, index (index)}
          <p>The model searched for “<bdi>{query}</bdi>”.</p>
        {/each}
      </div>
      {#if reasons.value.byMeaning !== null && reasons.value.total > 0}
        <Candidates reasons={reasons.value} used={turn.playbooks} />
      {/if}
    {/if}
    {#snippet footer()}
      <Button disabled={continued} onclick={() => (correcting = true)}>
        Choose a different playbook…
      </Button>
      <Button variant="primary" onclick={onclose}>Done</Button>
    {/snippet}
  </Dialog>
{/if}

<style>
  .story {
    display: grid;
    gap: 2px;
    padding: var(--space-3);
    border-radius: 9px;
    background: var(--bg-sunken);
    color: var(--text-soft);
    overflow-wrap: anywhere;
  }

  .choice {
    color: var(--text);
    font-size: var(--text-lg);
    font-weight: 550;
  }
</style>
