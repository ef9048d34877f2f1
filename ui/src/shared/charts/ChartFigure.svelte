<!-- @component A chart, and its numbers as a table. Screen readers always have the table. -->
<script lang="ts">
  import type { Chart } from "../../api";
  import { appearance } from "../appearance.svelte";
  import { Segmented } from "../index";
  import { draw } from "./draw";
  import { formatNumber } from "./shape";

  let { chart }: { chart: Chart } = $props();

  let view = $state<"chart" | "table">("chart");
</script>

<figure>
  <figcaption>
    <span class="truncate" dir="auto" title={chart.title}>{chart.title}</span>
    <Segmented
      label="Show as"
      value={view}
      options={[
        { value: "chart", label: "Chart" },
        { value: "table", label: "Table" },
      ]}
      onchange={(chosen) => (view = chosen)}
    />
  </figcaption>
  {#if view === "chart"}
    <div class="plot" aria-hidden="true">
      <!-- A canvas keeps the colours that it was drawn with. -->
      {#key appearance.dark}<canvas {@attach (canvas) => draw(canvas, chart)}></canvas>{/key}
    </div>
    <div class="visually-hidden">{@render table()}</div>
  {:else}
    <!-- svelte-ignore a11y_no_noninteractive_tabindex (it scrolls, from the keyboard too) -->
    <div class="numbers" role="group" aria-label={chart.title} tabindex="0">{@render table()}</div>
  {/if}
</figure>

{#snippet table()}
  <table aria-label={chart.title}>
    <thead>
      <tr>
        <th scope="col">{chart.axis}</th>
        {#each chart.series as { name }, index (index)}<th scope="col">{name}</th>{/each}
      </tr>
    </thead>
    <tbody>
      {#each chart.labels as label, row (row)}
        <tr>
          <th scope="row">{label}</th>
          {#each chart.series as { values }, index (index)}<td>
              {formatNumber(values[row])}
            </td>{/each}
        </tr>
      {/each}
    </tbody>
  </table>
{/snippet}

<style>
  figure {
    position: relative;
    display: flex;
    flex-direction: column;
    gap: var(--space-2);
    height: 100%;
    margin: 0;
    padding: var(--space-2) var(--space-2) var(--space-3) var(--space-4);
  }

  figcaption {
    display: flex;
    align-items: center;
    justify-content: space-between;
    gap: var(--space-3);
    font-size: var(--text-md);
    font-weight: 550;
  }

  .plot,
  .numbers {
    position: relative;
    flex: 1;
    min-height: 0;
    margin-right: var(--space-2);
  }

  /* Out of the flow, or its width would keep its parents from shrinking. */
  canvas {
    position: absolute;
  }

  .numbers {
    overflow: auto;
    -webkit-user-select: text;
    user-select: text;
  }

  table {
    width: 100%;
    border-spacing: 0;
    font-size: var(--text-md);
    font-variant-numeric: tabular-nums;
  }

  th,
  td {
    padding: var(--space-1) 0 var(--space-1) var(--space-4);
    border-bottom: 1px solid var(--border);
    font-weight: 400;
    text-align: end;
  }

  th:first-child {
    padding-left: 0;
    overflow-wrap: anywhere;
    text-align: start;
  }

  thead th {
    position: sticky;
    top: 0;
    background: var(--bg);
    color: var(--text-muted);
    font-size: var(--text-sm);
  }
</style>
