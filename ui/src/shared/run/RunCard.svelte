<!-- @component The run that a turn started, live, in chat or the quick window. -->
<script lang="ts">
  import ArrowUpRight from "@lucide/svelte/icons/arrow-up-right";
  import { Button, Notice } from "../index";
  import Mark from "./Mark.svelte";
  import Steps from "./steps/Steps.svelte";
  import { watchRun } from "./watch";
  import { isOver, nameOf, progressOf, stateOf, tally } from "./words";

  let { id, onopen }: { id: string; onopen: () => void } = $props();
  const titleId = $props.id();

  const watched = watchRun(() => id);
  const run = $derived(watched.value);
  let card = $state<HTMLElement>();
</script>

{#if watched.failure}
  <Notice tone="warning">{watched.failure.message}</Notice>
{:else if run}
  {const state = $derived(stateOf(run))}
  <div bind:this={card} class="run" role="group" aria-labelledby={titleId} tabindex="-1">
    <div class="head">
      <Mark {state} size={15} silent />
      <p id={titleId} class="title truncate" dir="auto">{nameOf(run)}</p>
      <p class="state truncate" role="status">
        {state.label} · {isOver(run) ? tally(run) : progressOf(run)}
      </p>
      <Button variant="ghost" size="small" icon={ArrowUpRight} onclick={onopen}>
        Open the run
      </Button>
    </div>
    <div class="steps">
      {#key run.id}<Steps
          compact
          {run}
          onanswered={() => card?.focus({ preventScroll: true })}
        />{/key}
    </div>
  </div>
{/if}

<style>
  .run {
    border: 1px solid var(--border);
    border-radius: var(--radius-large);
    outline: none;
  }

  .head {
    display: flex;
    align-items: center;
    gap: var(--space-2);
    height: 42px;
    padding: 0 var(--space-2) 0 var(--space-3);
    border-bottom: 1px solid var(--border);
  }

  .title {
    font-weight: 550;
  }

  .state {
    flex: 1 1 auto;
    color: var(--text-muted);
    font-size: var(--text-sm);
  }

  .steps {
    padding: var(--space-3) var(--space-3) var(--space-3) 10px;
  }
</style>
