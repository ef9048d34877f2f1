<!-- @component A run's steps as a timeline, with the question that it waits on. -->
<script lang="ts">
  import Play from "@lucide/svelte/icons/play";
  import { onMount, untrack } from "svelte";
  import { commands, type Run } from "../../../api";
  import { takeDrops } from "../../drops.svelte";
  import { Button, isShortcut, Notice, plural, toasts, watch } from "../../index";
  import { models } from "../../models/models.svelte";
  import CardView from "../../turn/CardView.svelte";
  import { RunActions } from "../actions.svelte";
  import { canUndo, currentStep, isOpen, stepInHand } from "../position";
  import { isOver } from "../words";
  import KeyHint from "./KeyHint.svelte";
  import Question from "./Question.svelte";
  import Remedies from "./Remedies.svelte";
  import SecretsDialog from "./SecretsDialog.svelte";
  import StepRow from "./StepRow.svelte";
  import StepTools from "./StepTools.svelte";
  import Writer from "./Writer.svelte";

  interface Props {
    /** The same run for as long as the component lives. */
    run: Run;
    /** Leaves out who and when, and the steps that are still to come. */
    compact?: boolean;
    /** Whether files that are dropped on the window are attached here. */
    takesDrops?: boolean;
    /** Whether a key pressed anywhere in the window is for these steps. */
    takes?: (event: KeyboardEvent) => boolean;
    /** The question has gone, and the focus with it. */
    onanswered: () => void;
  }

  let { run, compact = false, takesDrops = false, takes, onanswered }: Props = $props();

  const actions = new RunActions(untrack(() => run.id));
  const at = $derived(currentStep(run));
  const current = $derived(isOver(run) ? -1 : at);
  const inHand = $derived(stepInHand(run));
  const count = $derived(
    compact && at >= 0
      ? Math.max(
          at,
          run.steps.findLastIndex(({ turns }) => turns.length > 0),
        ) + 1
      : run.steps.length,
  );
  const asks = $derived(["waiting", "cut-off"].includes(run.steps[current]?.status ?? ""));

  const hasAsked = $derived(run.steps.some(({ turns }) => turns.some(({ model }) => model)));
  const cards = watch(() => (hasAsked ? run.id : null), commands.listRunCards, {
    topics: ["conversations", "library"],
  });

  onMount(() => void (models.settings ?? models.load()));

  takeDrops(() => takesDrops, {
    get where() {
      return `to step ${(actions.writing?.index ?? inHand) + 1}`;
    },
    take: (paths) => actions.attach(actions.writing?.index ?? inHand, paths),
  });

  function resume() {
    onanswered();
    void actions.resume();
  }

  /** The tick that was made last, which after a retry need not be the one furthest down. */
  function lastTick(): number | undefined {
    const ticks = [...run.steps.keys()].filter((index) => canUndo(run, index));
    const endOf = (index: number) => run.steps[index]?.endedAt ?? 0;
    return ticks.sort((a, b) => endOf(a) - endOf(b)).at(-1);
  }

  /** Stops the commands and answers that were started from the steps. */
  function stopTurns() {
    for (const { id, status } of run.steps.flatMap(({ turns }) => turns))
      if (status === "running") void toasts.attempt(() => commands.stopTurn(id));
  }

  function onkeydown(event: KeyboardEvent) {
    if (!takes?.(event)) return;
    const command = Number(event.key) - 1;
    const canRun = isOpen(run, inHand) && run.steps[inHand]?.commands?.[command] !== undefined;
    // A toast's Undo is the later change.
    const tick = toasts.shown.some(({ undo }) => undo) ? undefined : lastTick();
    if (isShortcut(event, "Mod+Z") && tick !== undefined) void actions.undo(tick);
    else if (canRun && isShortcut(event, `${command + 1}`))
      void actions.runCommand(inHand, command);
    else if (isShortcut(event, "Mod+.") && run.status !== "running") stopTurns();
    else if (isShortcut(event, "N") && !asks) actions.writing = { index: inHand, kind: "note" };
    else if (isShortcut(event, "P") && run.status === "paused" && !asks) resume();
    else return;
    event.preventDefault();
  }
</script>

<svelte:window onkeydowncapture={onkeydown} />

<ol aria-label="Steps">
  {#each run.steps.slice(0, count) as step, index (index)}
    {const keys = $derived(index === inHand ? takes : undefined)}
    <StepRow {run} {step} {index} {actions} {compact} {onanswered} current={index === current}>
      {#each cards.value ?? [] as card (card.id)}
        {#if step.turns.some(({ id }) => id === card.turn)}
          <CardView {card} ondecided={cards.load} />
        {/if}
      {/each}
      {#if index === current && asks}
        {#key `${step.status} ${step.entries?.filter(({ what }) => what.kind === "ended").length}`}
          <Question {actions} {step} {index} {takes} {onanswered} />
        {/key}
      {:else if step.status === "failed" && isOpen(run, index)}
        <Remedies {run} {step} {index} {actions} takes={keys} {onanswered} />
      {:else if index === current && run.status === "paused"}
        <Notice tone="warning">
          The run is paused before this step.
          {#snippet actions()}
            <Button size="small" variant="primary" icon={Play} onclick={resume}>
              Resume{#if takes}<KeyHint key="P" />{/if}
            </Button>
          {/snippet}
        </Notice>
      {/if}
      {#if actions.writing?.index === index}
        {const kind = $derived(actions.writing?.kind ?? "note")}
        {#key kind}<Writer {actions} {index} {kind} onclosed={onanswered} />{/key}
      {:else if index === inHand && !compact}
        <StepTools as="buttons" {actions} {index} takes={keys} />
      {/if}
    </StepRow>
  {/each}
</ol>
{#if count < run.steps.length}
  <p>{plural(run.steps.length - count, "more step")}{isOver(run) ? ", not run" : ""}</p>
{/if}
{#if actions.asking}<SecretsDialog run={run.id} {...actions.asking} />{/if}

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
