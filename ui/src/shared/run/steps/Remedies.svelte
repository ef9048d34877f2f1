<!-- @component What can be done about a step that has failed. -->
<script lang="ts">
  import { errorOf, type Run, type RunStep, type StepAnswer } from "../../../api";
  import { Button, isComposing, isShortcut, Notice, TextField } from "../../index";
  import { models } from "../../models/models.svelte";
  import type { RunActions } from "../actions.svelte";
  import { currentStep } from "../position";
  import { isOver } from "../words";
  import KeyHint from "./KeyHint.svelte";

  interface Props {
    run: Run;
    step: RunStep;
    index: number;
    actions: RunActions;
    takes?: (event: KeyboardEvent) => boolean;
    onanswered: () => void;
  }

  let { run, step, index, actions, takes, onanswered }: Props = $props();

  type Kind = "repeat" | "myself" | "agent" | "skip" | "roll-back" | "stop";

  /** The reason for skipping, while it is asked for. */
  let reason = $state<string | null>(null);
  let sent = false;
  let failure = $state<string | null>(null);

  const refused = $derived(step.kind === "confirm");
  const waits = $derived(currentStep(run) === index && !isOver(run));
  const remedies = $derived.by(() => {
    const all: [Kind, label: string, key: string, offered: boolean][] = [
      ["repeat", refused ? "Ask again" : "Try again", "R", true],
      ["myself", "Do it myself", "M", !refused && step.doer !== "person"],
      ["agent", "Hand it to the agent", "A", !refused && models.name !== null],
      ["skip", "Skip", "S", !refused],
      // With Shift, since a rollback cannot be taken back.
      ["roll-back", "Roll back", "Shift+B", (run.rollback?.length ?? 0) > 0],
      ["stop", "Stop", "X", waits],
    ];
    return all.filter(([, , , offered]) => offered);
  });
  const lead = $derived.by(() => {
    if (refused) return "The answer was no, so the run has stopped here.";
    if (waits) return "This step failed. Nothing more happens until you choose.";
    return "This step failed. You can still take it up again.";
  });

  async function send(answer: StepAnswer) {
    if (sent) return;
    sent = true;
    failure = null;
    onanswered();
    try {
      if (await actions.answer(index, answer)) reason = null;
    } catch (thrown) {
      failure = errorOf(thrown).message;
    }
    sent = false;
  }

  function choose(kind: Kind) {
    if (kind !== "skip") void send({ kind });
    else if (reason?.trim()) void send({ kind, reason });
    else reason ??= "";
  }

  function back() {
    reason = null;
    onanswered();
  }

  function onFieldKey(event: KeyboardEvent) {
    if (isComposing(event)) return;
    if (isShortcut(event, "Escape")) back();
    else if (isShortcut(event, "Enter")) choose("skip");
    else return;
    event.preventDefault();
    event.stopPropagation();
  }

  function onkeydown(event: KeyboardEvent) {
    const [kind] = remedies.find(([, , key]) => isShortcut(event, key)) ?? [];
    if (!kind || !takes?.(event)) return;
    event.preventDefault();
    choose(kind);
  }
</script>

<svelte:window {onkeydown} />

<div class="remedies" role="group" aria-label="What to do about step {index + 1}">
  {#if reason === null}
    <p>{lead}</p>
    <div class="choices">
      {#each remedies as [kind, label, key] (kind)}
        <Button
          variant={kind === "repeat" && takes ? "primary" : "secondary"}
          aria-keyshortcuts={takes && key}
          onclick={() => choose(kind)}
        >
          {label}{#if takes}<KeyHint {key} />{/if}
        </Button>
      {/each}
    </div>
  {:else}
    <TextField
      label="Why skip it?"
      onkeydown={onFieldKey}
      bind:value={reason}
      {@attach (field: HTMLElement) => field.focus()}
    />
    <div class="choices">
      <Button variant="primary" disabled={!reason.trim()} onclick={() => choose("skip")}>
        Skip the step
      </Button>
      <Button variant="ghost" onclick={back}>Back</Button>
    </div>
  {/if}
  {#if failure}<Notice tone="danger">{failure}</Notice>{/if}
</div>

<style>
  .remedies {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: var(--space-2);
    padding: 10px var(--space-3) var(--space-3);
    border: 1px solid var(--border-strong);
    border-radius: var(--radius-large);
    background: var(--bg-raised);
    box-shadow: var(--shadow-small);
  }

  .choices {
    display: flex;
    flex-wrap: wrap;
    gap: 6px;
  }
</style>
