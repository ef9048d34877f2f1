<!-- @component One step of a run: what it asks, who did it and when, and what came out. -->
<script lang="ts">
  import Play from "@lucide/svelte/icons/play";
  import Undo2 from "@lucide/svelte/icons/undo-2";
  import type { Snippet } from "svelte";
  import type { Run, RunStep } from "../../../api";
  import { Badge, Button, formatTime } from "../../index";
  import Arguments from "../../turn/trace/Arguments.svelte";
  import { formatDuration } from "../../turn/trace/usage";
  import type { RunActions } from "../actions.svelte";
  import Mark from "../Mark.svelte";
  import { canUndo, commandIndex, isOpen, isSettled, lastAttempt } from "../position";
  import { clockOf, DOERS, repeats, STEP_STATES } from "../words";
  import Attempt from "./Attempt.svelte";
  import { historyOf } from "./history";
  import History from "./History.svelte";
  import KeyHint from "./KeyHint.svelte";
  import Prose from "./Prose.svelte";
  import StepText from "./StepText.svelte";
  import StepTools from "./StepTools.svelte";

  interface Props {
    run: Run;
    step: RunStep;
    index: number;
    actions: RunActions;
    compact: boolean;
    /** Whether the run has got this far and no further. */
    current: boolean;
    onanswered: () => void;
    children: Snippet;
  }

  let { run, step, index, actions, compact, current, onanswered, children }: Props = $props();

  const state = $derived(STEP_STATES[step.status]);
  const doer = $derived(DOERS[step.by ?? step.doer]);
  const { startedAt, endedAt, status } = $derived(step);
  const when = $derived(endedAt ?? startedAt);
  const last = $derived(lastAttempt(step));
  const approval = $derived(last?.approval?.id);
  const history = $derived(historyOf(step));
  const sinceEnd = $derived(history.filter(({ at }) => endedAt !== null && at > endedAt));
  const output = $derived(step.output === step.reason ? "" : step.output);
  const reason = $derived(
    last && step.kind === "tool" && repeats(step.reason, output) ? null : step.reason,
  );

  function keepInView(body: HTMLElement) {
    // An approval or a failure makes the row taller.
    void [approval, status];
    if (!current || compact) return;
    // Once what has come with it is laid out.
    const frame = requestAnimationFrame(() => body.scrollIntoView({ block: "nearest" }));
    return () => cancelAnimationFrame(frame);
  }

  function undo() {
    onanswered();
    void actions.undo(index);
  }
</script>

{#snippet codeAction(code: string)}
  {const command = $derived(commandIndex(step, code))}
  {#if command >= 0 && isOpen(run, index)}
    <Button
      size="small"
      icon={Play}
      title="Run command {command + 1} of step {index + 1}"
      disabled={actions.commanding !== null}
      onclick={() => actions.runCommand(index, command)}
    >
      Run{#if current && command < 9 && !compact}<KeyHint key={`${command + 1}`} />{/if}
    </Button>
  {/if}
{/snippet}

<li class={[status, { compact, current }]} aria-current={current ? "step" : undefined}>
  {#if step.before}
    <div class="before"><Prose text={step.before} revision={run.revision} {codeAction} /></div>
  {/if}
  <span class="mark"><Mark {state} size={18} /></span>
  <div class="body" tabindex="-1" {@attach keepInView}>
    <div class="line">
      <StepText {step} revision={run.revision} {codeAction} />
      {#if step.optional}<Badge>Optional</Badge>{/if}
      {#if step.rollback}<Badge tone="warning">Rollback</Badge>{/if}
      {#if !compact}
        <span class="number" aria-hidden="true">{index + 1}</span>
        <span class="menu"><StepTools as="menu" {actions} {index} /></span>
      {/if}
    </div>
    {#if !last && step.arguments && step.arguments !== "{}" && !compact}
      <Arguments json={step.arguments} command={step.text === "run_command"} />
    {/if}
    <History {step} {actions} moments={history.slice(0, history.length - sinceEnd.length)} />
    {#if !compact && status !== "waiting" && (when !== null || step.doer !== "person")}
      <p class="facts">
        <doer.icon size={12} />
        <span class="truncate">{step.who ?? doer.label}</span>
        {#if when !== null}
          <span>·</span>
          <span title={formatTime(when)}>{clockOf(when)}</span>
        {/if}
        {#if startedAt !== null && endedAt !== null && last}
          <span>·</span>
          <span>{formatDuration(endedAt - startedAt)}</span>
        {/if}
        {#if canUndo(run, index)}
          <Button
            variant="ghost"
            size="small"
            icon={Undo2}
            aria-label="Undo step {index + 1}"
            onclick={undo}
          >
            Undo
          </Button>
        {/if}
      </p>
    {/if}
    {#if last}
      <Attempt {step} turn={last} output={isSettled(step) ? output : null} {compact} />
    {:else if output}
      <p class="note" dir="auto">{output}</p>
    {/if}
    {#if status === "failed" || status === "skipped"}
      <p class="reason" dir="auto">
        <strong>{state.label}{reason ? ":" : ""}</strong>
        {reason}
      </p>
    {/if}
    <History {step} {actions} moments={sinceEnd} />
    {@render children()}
  </div>
</li>

<style>
  li {
    display: grid;
    grid-template-columns: 18px minmax(0, 1fr);
    column-gap: var(--space-3);
  }

  .before {
    grid-column: 1 / -1;
    padding: var(--space-1) 0 var(--space-4);
  }

  li:not(:last-child) > .body {
    padding-bottom: 18px;
  }

  li.compact:not(:last-child) > .body {
    padding-bottom: var(--space-3);
  }

  .mark {
    position: relative;
    padding-top: 2px;
  }

  li:not(:last-child) > .mark::after,
  .current > .mark::after {
    content: "";
    position: absolute;
    inset: 24px auto 2px 8px;
    width: 2px;
    border-radius: 1px;
    background: var(--border);
  }

  li.current > .mark.mark::after {
    background: var(--accent);
  }

  .body {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: var(--space-2);
    outline: none;
    scroll-margin: 32px;
  }

  .menu {
    align-self: start;
    height: 22px;
    margin-left: -8px;
  }

  .line {
    display: flex;
    align-items: baseline;
    gap: var(--space-3);
  }

  :is(.not-run:not(.current), .skipped) .line {
    color: var(--text-muted);
  }

  .number,
  .facts {
    color: var(--text-muted);
    font-size: var(--text-sm);
    font-variant-numeric: tabular-nums;
  }

  .facts {
    display: flex;
    align-items: center;
    gap: 5px;
    margin-top: -6px;
    white-space: nowrap;
  }

  .note,
  .reason {
    color: var(--text-soft);
    overflow-wrap: anywhere;
    white-space: pre-line;
  }

  .note {
    padding: 6px var(--space-3);
    border-radius: var(--radius);
    background: var(--bg-sunken);
    white-space: pre-wrap;
  }

  strong {
    font-weight: 550;
  }

  .failed strong {
    color: var(--danger);
  }
</style>
