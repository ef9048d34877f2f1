<!-- @component One answer test and its outcome on each side. It opens to the answers. -->
<script lang="ts">
  import ChevronRight from "@lucide/svelte/icons/chevron-right";
  import type { BoardCase, CaseResult } from "../../api";
  import { Badge, clip, Menu, plural, type MenuItem } from "../../shared";
  import ResultView from "./ResultView.svelte";
  import { OUTCOMES } from "./testing.svelte";

  let { row, sides, items }: { row: BoardCase; sides: string[]; items: MenuItem[] } = $props();

  let open = $state(false);

  const { request, rules, inWords, foreign, files } = $derived(row.case);
  const title = $derived(request.trim() || files.join(", ") || "No request");
  const facts = $derived(
    [
      rules.length > 0 && `${plural(rules.length, "check")} by rule`,
      (inWords.length > 0 || (rules.length === 0 && row.case.goodAnswer)) &&
        `${plural(inWords.length || 1, "check")} judged by a model`,
      foreign.length > 0 && `${foreign.length} that cannot be made here`,
      files.length > 0 && plural(files.length, "file"),
      row.kept !== null && "only on this device",
    ].filter(Boolean),
  );

  function labelOf({ outcome, answers }: CaseResult): string {
    const passes = answers.filter(({ checks }) => checks.every(({ passed }) => passed)).length;
    const count = outcome === "unsteady" ? `: ${passes} of ${answers.length}` : "";
    return OUTCOMES[outcome].label + count;
  }
</script>

<li>
  <div class="line">
    <button type="button" aria-expanded={open} onclick={() => (open = !open)}>
      <ChevronRight size={13} />
      <span class="words">
        <span class={{ truncate: !open }} dir="auto">{clip(title, 600)}</span>
        <small class="muted">{facts.join(" · ")}</small>
      </span>
    </button>
    {#each row.results as result, side (side)}
      <span class="outcome">
        <Badge tone={result ? OUTCOMES[result.outcome].tone : "neutral"}>
          {result ? labelOf(result) : "Not run"}
        </Badge>
      </span>
    {/each}
    <Menu size="small" label="Actions for “{clip(title, 60)}”" {items} />
  </div>
  {#if open}
    <div class="sides">
      {#each row.results as result, side (side)}
        <div>
          {#if sides.length > 1}<h4 class="truncate">{sides[side]}</h4>{/if}
          {#if result}
            <ResultView {result} />
          {:else}
            <p class="muted">Run the tests to see the answer here.</p>
          {/if}
        </div>
      {/each}
    </div>
  {/if}
</li>

<style>
  li:not(:first-child) {
    border-top: 1px solid var(--border);
  }

  .line {
    display: flex;
    align-items: center;
    gap: var(--space-2);
    padding: 6px;
  }

  button {
    display: flex;
    flex: 1;
    align-items: center;
    gap: 6px;
    min-width: 0;
    padding: 2px;
    border-radius: var(--radius-small);
    text-align: start;
  }

  button > :global(:first-child) {
    flex: none;
    color: var(--text-muted);
    transition: rotate var(--quick);
  }

  [aria-expanded="true"] > :global(:first-child) {
    rotate: 90deg;
  }

  .words {
    display: grid;
    overflow-wrap: anywhere;
  }

  small {
    font-size: var(--text-sm);
  }

  .outcome {
    flex: none;
    width: var(--outcome-width);
  }

  .sides {
    display: grid;
    grid-auto-columns: minmax(0, 1fr);
    grid-auto-flow: column;
    gap: var(--space-4);
    padding: 0 var(--space-3) var(--space-3) 27px;
    font-size: var(--text-sm);
    overflow-wrap: anywhere;
  }

  .sides > div {
    display: flex;
    flex-direction: column;
    gap: var(--space-2);
  }

  h4 {
    margin: 0;
    font-size: inherit;
    font-weight: 550;
  }
</style>
