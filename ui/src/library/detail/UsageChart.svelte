<!-- @component A bar a day, ending with today. Its parent sets `--automatic` and `--named`. -->
<script lang="ts">
  import type { UseCount } from "../../api";
  import { plural } from "../../shared";

  let { days }: { days: UseCount[] } = $props();

  const date = new Intl.DateTimeFormat("en", { month: "short", day: "numeric" });
  const sums = $derived(days.map(({ automatic, named }) => automatic + named));
  const total = $derived(sums.reduce((sum, count) => sum + count, 0));
  // One use should not look like a busy day.
  const top = $derived(Math.max(4, ...sums));
  const summary = $derived(`${plural(total, "use")} in the last ${days.length} days`);

  function dateOf(index: number): string {
    const now = new Date();
    const day = now.getDate() - (days.length - 1 - index);
    return date.format(new Date(now.getFullYear(), now.getMonth(), day));
  }
</script>

<div>
  <div class="bars" role="img" aria-label={summary}>
    {#each days as { automatic, named }, index (index)}
      <div class="day" title="{dateOf(index)}: {automatic} chosen for you, {named} run by name">
        <span style:height="{(named / top) * 100}%" style:background="var(--named)"></span>
        <span style:height="{(automatic / top) * 100}%" style:background="var(--automatic)"></span>
      </div>
    {/each}
  </div>
  <p aria-hidden="true"><span>{dateOf(0)}</span><span>{summary}</span><span>Today</span></p>
</div>

<style>
  .bars {
    display: flex;
    gap: 3px;
    height: 64px;
  }

  .day {
    display: flex;
    flex: 1;
    flex-direction: column;
    justify-content: flex-end;
    overflow: hidden;
    border-radius: 3px;
    background: var(--bg-sunken);
  }

  p {
    display: flex;
    justify-content: space-between;
    margin-top: 6px;
    color: var(--text-muted);
    font-size: var(--text-xs);
  }
</style>
