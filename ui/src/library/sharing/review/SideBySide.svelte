<!-- @component Two states of one file, next to each other. -->
<script lang="ts">
  import type { FileDiff } from "../../../api";
  import { Button, plural } from "../../../shared";
  import { paired } from "../../../shared/team/diffs";

  let { file, left, right }: { file: FileDiff; left: string; right: string } = $props();

  const PAGE = 300;
  let limit = $state(PAGE);

  const rows = $derived(
    file.hunks.flatMap((hunk, h) => paired(hunk).map((pair, p) => ({ pair, gap: h > 0 && !p }))),
  );
  const sides = $derived([
    { title: left, absent: file.change === "added", executable: file.executable === false },
    { title: right, absent: file.change === "removed", executable: file.executable === true },
  ]);
</script>

<div class="file">
  <table aria-label={file.path}>
    <thead>
      <tr>
        {#each sides as { title, absent, executable } (title)}
          <th scope="col">
            {title}
            <code>{file.path}</code>
            {#if absent}<i>has no such file</i>{:else if executable}<i>runs as a program</i>{/if}
          </th>
        {/each}
      </tr>
    </thead>
    <tbody>
      {#each rows.slice(0, limit) as { pair, gap }, index (index)}
        <tr class={{ gap }}>
          {#each pair as line, side (side)}
            <td class={{ absent: !line, differs: line && line.change !== "same" }}>
              <div>
                <span class="number" aria-hidden="true">
                  {side ? line?.newLine : line?.oldLine}
                </span>
                <span class="text" dir="auto">{line?.text}</span>
              </div>
            </td>
          {/each}
        </tr>
      {/each}
    </tbody>
  </table>
  {#if file.binary}<p class="muted">This file cannot be compared line by line.</p>{/if}
  {#if rows.length > limit}
    <p>
      <Button size="small" onclick={() => (limit += 5 * PAGE)}>
        Show more ({plural(rows.length - limit, "line")} left)
      </Button>
    </p>
  {/if}
</div>

<style>
  .file {
    flex: none;
    overflow: hidden;
    border: 1px solid var(--border);
    border-radius: var(--radius);
  }

  table {
    width: 100%;
    border-collapse: collapse;
    table-layout: fixed;
  }

  tr > :first-child {
    border-right: 1px solid var(--border);
  }

  th {
    padding: 6px var(--space-3);
    background: var(--bg-sunken);
    font-weight: 550;
    text-align: left;
    overflow-wrap: anywhere;
  }

  th code,
  i {
    margin-left: var(--space-1);
    color: var(--text-muted);
    font-style: normal;
    font-weight: 400;
  }

  td {
    padding: 0;
    font: var(--text-sm) / 20px var(--font-mono);
    font-variant-ligatures: none;
    vertical-align: top;
  }

  td div {
    display: grid;
    grid-template-columns: 32px minmax(0, 1fr);
    gap: var(--space-3);
    padding-right: var(--space-2);
  }

  .gap {
    border-top: 6px solid var(--bg-hover);
  }

  .absent {
    background: var(--bg-sunken);
  }

  /* Neither side is the old one, so neither is red. */
  .differs {
    background: var(--warning-soft);
  }

  .differs:last-child {
    background: var(--accent-soft);
  }

  .number {
    color: var(--text-muted);
    font-size: var(--text-xs);
    text-align: right;
    -webkit-user-select: none;
    user-select: none;
  }

  .text {
    white-space: pre-wrap;
    overflow-wrap: anywhere;
  }

  p {
    padding: var(--space-2) var(--space-3);
  }
</style>
