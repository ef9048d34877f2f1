<!-- @component One step of a run: what it asks, who did it and when, and what came out. -->
<script lang="ts">
  import type { Snippet } from "svelte";
  import type { RunStep } from "../../../api";
  import Disclosure from "../../Disclosure.svelte";
  import { formatDuration } from "../../turn/trace/usage";
  import { Badge, formatTime } from "../../index";
  import Mark from "../Mark.svelte";
  import { DOERS, STEP_STATES } from "../words";
  import Attempt from "./Attempt.svelte";
  import StepText from "./StepText.svelte";

  interface Props {
    step: RunStep;
    index: number;
    compact: boolean;
    /** Whether the run has got this far and no further. */
    current: boolean;
    children: Snippet;
  }

  let { step, index, compact, current, children }: Props = $props();

  const clock = new Intl.DateTimeFormat("en", { timeStyle: "medium" });

  const state = $derived(STEP_STATES[step.status]);
  const doer = $derived(DOERS[step.by ?? step.doer]);
  const { startedAt, endedAt, reason } = $derived(step);
  const when = $derived(endedAt ?? startedAt);
  /** The attempt that the step's state comes from. There is none if a person had the last word. */
  const last = $derived(step.by === "person" ? undefined : step.turns.at(-1));
  const earlier = $derived(step.turns.filter((turn) => turn !== last));

  function keepInView(row: HTMLElement) {
    // An approval makes the row taller.
    void last?.approval?.id;
    void step.status;
    if (current && !compact) row.scrollIntoView({ block: "nearest" });
  }
</script>

<li
  class={[step.status, { compact, current }]}
  aria-current={current ? "step" : undefined}
  {@attach keepInView}
>
  <span class="mark"><Mark {state} size={18} /></span>
  <div class="body">
    <div class="line">
      <StepText kind={step.kind} text={step.text} />
      {#if step.optional}<Badge>Optional</Badge>{/if}
      {#if !compact}<span class="number" aria-hidden="true">{index + 1}</span>{/if}
    </div>
    {#if !compact && step.status !== "waiting"}
      <p class="facts">
        <doer.icon size={12} />
        <span class="truncate">{step.who ?? doer.label}</span>
        {#if when !== null}
          <span>·</span>
          <span title={formatTime(when)}>{clock.format(when)}</span>
        {/if}
        {#if startedAt !== null && endedAt !== null && last}
          <span>·</span>
          <span>{formatDuration(endedAt - startedAt)}</span>
        {/if}
      </p>
    {/if}
    {#each earlier as turn, attempt (turn.id)}
      <Disclosure>
        {#snippet line()}Attempt {attempt + 1}, which was cut off{/snippet}
        <Attempt {step} {turn} output="" />
      </Disclosure>
    {/each}
    {#if last}
      <Attempt {step} turn={last} output={step.output === reason ? "" : step.output} {compact} />
    {:else if step.output}
      <p class="note" dir="auto">{step.output}</p>
    {/if}
    {#if step.status === "failed" || step.status === "skipped"}
      <p class="reason" dir="auto">
        <strong>{state.label}{reason ? ":" : ""}</strong>
        {reason}
      </p>
    {/if}
    {@render children()}
  </div>
</li>

<style>
  li {
    position: relative;
    display: flex;
    gap: var(--space-3);
    scroll-margin: 72px;
  }

  li:not(:last-child) {
    padding-bottom: 18px;
  }

  li.compact:not(:last-child) {
    padding-bottom: var(--space-3);
  }

  li:not(:last-child)::before {
    content: "";
    position: absolute;
    inset: 24px auto 2px 8px;
    width: 2px;
    border-radius: 1px;
    background: var(--border);
  }

  .mark {
    display: flex;
    align-items: center;
    height: 22px;
  }

  .body {
    display: grid;
    flex: 1;
    grid-template-columns: minmax(0, 1fr);
    gap: var(--space-2);
    min-width: 0;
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
