<!-- @component How the latest tested versions did in their answer tests, oldest first. -->
<script lang="ts">
  import type { VersionScore } from "../../api";

  interface Props {
    /** Newest first. */
    scores: VersionScore[];
    chosen: string;
  }

  let { scores, chosen }: Props = $props();

  const MOST = 24;
  const shown = $derived(scores.slice(0, MOST).toReversed());
  const own = $derived(scores.find(({ revision }) => revision === chosen));
  const story = $derived(shown.map(({ passed, run }) => `${passed} of ${run}`).join(", then "));
</script>

<div class="trend">
  <div class="bars" role="img" aria-label="Answer tests that passed: {story}">
    {#each shown as { revision, passed, run } (revision)}
      <span class={{ chosen: revision === chosen }}>
        <span class={{ all: passed === run }} style:height="{(100 * passed) / run}%"></span>
      </span>
    {/each}
  </div>
  <p class="muted">
    {#if own}
      {own.passed} of {own.run} answer tests passed with {own.model}.
      {#if own.judged}Some checks were judged by a model.{/if}
    {:else}
      The answer tests have not been run on this version.
    {/if}
  </p>
</div>

<style>
  .trend {
    display: flex;
    flex: none;
    align-items: center;
    gap: var(--space-3);
    padding: var(--space-2) var(--space-4) 0;
    font-size: var(--text-sm);
  }

  .bars {
    display: flex;
    gap: 3px;
    height: 24px;
  }

  .bars > span {
    display: flex;
    align-items: flex-end;
    width: 8px;
    overflow: hidden;
    border-radius: 2px;
    background: var(--border);
  }

  .chosen {
    outline: 1px solid var(--text-soft);
    outline-offset: 1px;
  }

  span span {
    flex: 1;
    background: var(--warning);
  }

  span .all {
    background: var(--success);
  }
</style>
