<!-- @component One finished call of show_chart. The code that draws it is loaded only now. -->
<script lang="ts">
  import { untrack } from "svelte";
  import { commands, errorOf, type TraceEntry } from "../../api";
  import { Notice } from "../index";

  let { entry }: { entry: TraceEntry } = $props();

  // A finished call never changes, though its turn is replaced as it grows.
  const loading = Promise.all([
    import("./ChartFigure.svelte"),
    commands.chartOf(untrack(() => entry)),
  ]);
</script>

<!-- It has its height from the start, so that a conversation does not jump as it loads. -->
<div class="chart">
  {#await loading then [{ default: ChartFigure }, chart]}
    {#if chart}<ChartFigure {chart} />{/if}
  {:catch error}
    <Notice tone="warning">This chart cannot be drawn. {errorOf(error).message}</Notice>
  {/await}
</div>

<style>
  .chart {
    flex: none;
    min-width: 0;
    height: 290px;
    border: 1px solid var(--border);
    border-radius: var(--radius-large);
  }
</style>
