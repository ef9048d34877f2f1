<!-- @component Asks how a person's step went, or what to do about a step that was cut off. -->
<script lang="ts">
  import { errorOf, type RunStep, type StepAnswer } from "../../../api";
  import { autosize, Button, isComposing, isShortcut, Notice } from "../../index";
  import { drafts, type RunActions } from "../actions.svelte";
  import KeyHint from "./KeyHint.svelte";

  interface Props {
    actions: RunActions;
    step: RunStep;
    index: number;
    takes?: (event: KeyboardEvent) => boolean;
    onanswered: () => void;
  }

  let { actions, step, index, takes, onanswered }: Props = $props();

  type Kind = "done" | "failed" | "skip" | "repeat";

  const cutOff = $derived(step.status === "cut-off");
  const confirms = $derived(step.kind === "confirm");
  const key = $derived(`${actions.id}:${index}`);
  const text = $derived(drafts.get(key) ?? "");

  /** The answer that waits for its reason. */
  let explaining = $state<"failed" | "skip" | null>(null);
  let sent = $state(false);
  let failure = $state<string | null>(null);
  let field: HTMLTextAreaElement;

  const choices: { kind: Kind; label: string; letter: string }[] = $derived([
    ...(cutOff ? [{ kind: "repeat" as const, label: "Repeat it", letter: "R" }] : []),
    { kind: "done", label: cutOff ? "It was done" : "Done", letter: "D" },
    { kind: "failed", label: cutOff ? "It failed" : confirms ? "No" : "Failed", letter: "F" },
    ...(step.refused ? [] : [{ kind: "skip" as const, label: "Skip", letter: "S" }]),
    // After an undo, a step of the app's or the agent's waits too.
    ...(cutOff || step.doer === "person"
      ? []
      : [{ kind: "repeat" as const, label: "Try again", letter: "R" }]),
  ]);
  const label = $derived.by(() => {
    if (explaining === "skip") return "Why skip it?";
    if (explaining) return confirms ? "Say why, if you like" : "What went wrong?";
    return confirms ? "Add a note" : "Note what came out";
  });

  /** No has been pressed on a question. Stopping the run then needs no reason. */
  const declines = $derived(confirms && explaining === "failed");

  /** Enter in the field sends what it was typed for. A step that was cut off has no such default. */
  const meant = $derived(explaining ?? (cutOff ? null : "done"));

  async function choose(kind: Kind) {
    if (sent) return;
    const words = text.trim() || (kind === "failed" && declines ? "No" : "");
    if (!words && (kind === "failed" || (kind === "skip" && !step.optional))) {
      explaining = kind;
      return field.focus();
    }
    const answers: Record<Kind, StepAnswer> = {
      done: { kind: "done", note: words },
      failed: { kind: "failed", reason: words },
      skip: { kind: "skip", reason: words },
      repeat: { kind: "repeat" },
    };
    // It stays set: the question goes when the run has moved on, and is not answered twice till then.
    sent = true;
    failure = null;
    const answered = key;
    onanswered();
    try {
      if (await actions.answer(index, answers[kind])) drafts.delete(answered);
      else sent = false;
    } catch (thrown) {
      sent = false;
      failure = errorOf(thrown).message;
    }
  }

  function back() {
    explaining = null;
    onanswered();
  }

  function onFieldKey(event: KeyboardEvent) {
    if (isComposing(event)) return;
    if (isShortcut(event, "Escape")) back();
    else if (isShortcut(event, "Enter") && meant && !event.repeat) void choose(meant);
    else return;
    event.preventDefault();
    event.stopPropagation();
  }

  function onkeydown(event: KeyboardEvent) {
    if (!takes?.(event)) return;
    const choice = choices.find(({ letter }) => isShortcut(event, letter));
    if (choice) void choose(choice.kind);
    else if (isShortcut(event, "N")) field.focus();
    else return;
    event.preventDefault();
  }
</script>

<svelte:window {onkeydown} />

{#snippet hint(letter: string)}
  {#if takes}<KeyHint key={letter} />{/if}
{/snippet}

<div class={["question", { cutOff }]} role="group" aria-label="Answer step {index + 1}">
  {#if cutOff}
    <p>
      <strong>This step was cut off midway.</strong>
      It may already have taken effect, so it is not repeated unless you say so.
    </p>
  {/if}
  <textarea
    bind:this={field}
    bind:value={() => text, (value) => drafts.set(key, value)}
    rows="1"
    dir="auto"
    aria-label={label}
    placeholder={label}
    onkeydown={onFieldKey}
    onpaste={(event) => event.clipboardData?.getData("text/plain") || actions.paste(index)}
    {@attach autosize(() => text)}></textarea>
  {#if failure}<Notice tone="danger">{failure}</Notice>{/if}
  <div class="choices">
    {#if explaining}
      {const kind = $derived(explaining)}
      <Button
        variant={kind === "failed" ? "danger" : "primary"}
        disabled={!text.trim() && !declines}
        onclick={() => choose(kind)}
      >
        {kind === "skip" ? "Skip the step" : confirms ? "Stop the run" : "Mark as failed"}
      </Button>
      <Button variant="ghost" onclick={back}>Back</Button>
    {:else}
      {#each choices as { kind, label, letter }, position (kind)}
        <Button
          variant={position === 0 ? "primary" : "secondary"}
          aria-keyshortcuts={takes && letter}
          onclick={() => choose(kind)}
        >
          {label}{@render hint(letter)}
        </Button>
      {/each}
      {#if takes}<span class="note" aria-hidden="true">Note{@render hint("N")}</span>{/if}
    {/if}
  </div>
</div>

<style>
  .question {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: var(--space-2);
    padding: var(--space-2);
    border: 1px solid var(--border-strong);
    border-radius: var(--radius-large);
    background: var(--bg-raised);
    box-shadow: var(--shadow-small);
  }

  .question:has(textarea:focus) {
    border-color: color-mix(in srgb, var(--accent) 65%, var(--border-strong));
    box-shadow: 0 0 0 3px var(--accent-soft);
  }

  p {
    padding: 6px 10px;
    border-radius: var(--radius);
    background: var(--warning-soft);
  }

  strong {
    font-weight: 600;
  }

  textarea {
    max-height: 30vh;
    padding: var(--space-1) 6px;
    outline: none;
    resize: none;
  }

  .choices {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    gap: 6px;
  }

  .note {
    display: flex;
    align-items: center;
    gap: 6px;
    margin: 0 var(--space-2) 0 auto;
    color: var(--text-muted);
    font-size: var(--text-sm);
  }
</style>
