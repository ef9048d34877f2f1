<!-- @component A run's steps as a timeline, with the question that it waits on. -->
<script lang="ts">
  import Play from "@lucide/svelte/icons/play";
  import { commands, type Run } from "../../../api";
  import CardView from "../../turn/CardView.svelte";
  import { Button, Notice, plural, toasts, watch } from "../../index";
  import { isOver } from "../words";
  import Question from "./Question.svelte";
  import StepRow from "./StepRow.svelte";

  interface Props {
    run: Run;
    /** Leaves out who and when, and the steps that are still to come. */
    compact?: boolean;
    /** Whether a key pressed anywhere in the window may answer the question. */
    takes?: (event: KeyboardEvent) => boolean;
    /** The question has gone, and the focus with it. */
    onanswered: () => void;
  }

  let { run, compact = false, takes, onanswered }: Props = $props();

  const OVER = ["done", "failed", "skipped"];
  const next = $derived(run.steps.findIndex(({ status }) => !OVER.includes(status)));
  const current = $derived(isOver(run) ? -1 : next);
  const count = $derived(
    compact && next >= 0
      ? Math.max(
          current,
          run.steps.findLastIndex(({ turns }) => turns.length > 0),
          next - 1,
        ) + 1
      : run.steps.length,
  );

  const hasAsked = $derived(run.steps.some(({ doer, turns }) => doer === "agent" && turns[0]));
  const cards = watch(() => (hasAsked ? run.id : null), commands.listRunCards, {
    topics: ["conversations", "library"],
  });

  async function resume() {
    await toasts.attempt(() => commands.resumeRun(run.id));
    onanswered();
  }
</script>

<ol aria-label="Steps">
  {#each run.steps.slice(0, count) as step, index (index)}
    <StepRow {step} {index} {compact} current={index === current}>
      {#each cards.value ?? [] as card (card.id)}
        {#if step.turns.some(({ id }) => id === card.turn)}
          <CardView {card} ondecided={cards.load} />
        {/if}
      {/each}
      {#if index === current && (step.status === "waiting" || step.status === "cut-off")}
        {#key step.status}<Question run={run.id} {step} {index} {takes} {onanswered} />{/key}
      {:else if index === current && run.status === "paused"}
        <Notice tone="warning">
          The run is paused before this step.
          {#snippet actions()}
            <Button size="small" variant="primary" icon={Play} onclick={resume}>Resume</Button>
          {/snippet}
        </Notice>
      {/if}
    </StepRow>
  {/each}
</ol>
{#if count < run.steps.length}
  <p>{plural(run.steps.length - count, "more step")}{isOver(run) ? ", not run" : ""}</p>
{/if}

<style>
  ol {
    margin: 0;
    padding: 0;
    list-style: none;
  }

  p {
    padding: var(--space-2) 0 0 30px;
    color: var(--text-muted);
    font-size: var(--text-sm);
  }
</style>
