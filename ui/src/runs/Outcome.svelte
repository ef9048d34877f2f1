<!-- @component A run's success checks and, once it is over, what they say. -->
<script lang="ts">
  import type { Run } from "../api";
  import CheckText from "./CheckText.svelte";
  import Mark from "../shared/run/Mark.svelte";
  import { isOver, stateOf, STEP_STATES, tally } from "../shared/run/words";

  let { run }: { run: Run } = $props();
  const id = $props.id();

  const over = $derived(isOver(run));

  function resultOf(passed: boolean | null) {
    if (passed === null) return { ...STEP_STATES["not-run"], label: "Not checked" };
    return passed ? { ...STEP_STATES.done, label: "Passed" } : STEP_STATES.failed;
  }

  // The checks' verdict is out of view when a long run ends under the user's eyes.
  let wasOver: boolean | undefined;
  function reveal(element: HTMLElement) {
    if (over && wasOver === false) element.scrollIntoView({ block: "nearest" });
    wasOver = over;
  }
</script>

<div class="outcome" role="group" aria-labelledby={id} {@attach reveal}>
  <div class="head">
    {#if over}
      {const state = $derived(stateOf(run))}
      <Mark {state} silent />
      <h3 {id}>{state.label}</h3>
      <span class="muted">{tally(run)}</span>
    {:else}
      <h3 {id}>Success checks</h3>
      <span class="muted">Judged when the run ends</span>
    {/if}
  </div>
  {#if run.checks.length > 0}
    <ul>
      {#each run.checks as { check, passed }, index (index)}
        {const state = $derived(resultOf(passed))}
        <li>
          <Mark {state} silent />
          <CheckText {check} />
          {#if over}<span class="muted">{state.label}</span>{/if}
        </li>
      {/each}
    </ul>
  {/if}
</div>

<style>
  .outcome {
    border: 1px solid var(--border);
    border-radius: var(--radius-large);
    background: var(--bg-pane);
    scroll-margin: var(--space-5);
  }

  .head,
  li {
    display: flex;
    align-items: center;
    gap: 10px;
  }

  .head {
    min-height: 42px;
    padding: var(--space-2) var(--space-3);
  }

  h3 {
    flex: 1;
  }

  ul {
    display: grid;
    gap: var(--space-2);
    padding: 10px var(--space-3);
    border-top: 1px solid var(--border);
    list-style: none;
  }

  .muted {
    font-size: var(--text-sm);
  }
</style>
