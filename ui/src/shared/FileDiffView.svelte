<script lang="ts">
  import type { FileDiff } from "../api";
  import Badge from "./Badge.svelte";
  import Button from "./Button.svelte";
  import { plural } from "./format";

  let { file }: { file: FileDiff } = $props();

  const PAGE = 200;
  const SIGNS = { same: "", added: "+", removed: "−" };
  let limit = $state(PAGE);

  const lines = $derived(
    file.hunks.flatMap((hunk, h) => hunk.map((line, l) => ({ ...line, gap: h > 0 && l === 0 }))),
  );
  const added = $derived(lines.filter((line) => line.change === "added").length);
  const removed = $derived(lines.filter((line) => line.change === "removed").length);
</script>

<div
  class={["file", { whole: file.change === "added" }]}
  role="group"
  aria-label="Changes to {file.path}"
>
  <div class="head">
    <code class="truncate" dir="auto">{file.path}</code>
    {#if file.change === "added"}<Badge tone="success">Added</Badge>{/if}
    {#if file.change === "removed"}<Badge tone="danger">Removed</Badge>{/if}
    {#if file.executable !== null}
      <Badge>{file.executable ? "Runs as a program" : "Does not run as a program"}</Badge>
    {/if}
    <span class="counts">
      {#if added}<span class="plus">+{added}</span>{/if}
      {#if removed}<span class="minus">−{removed}</span>{/if}
    </span>
  </div>
  {#if file.binary}<p class="muted">This file cannot be compared line by line.</p>{/if}
  {#each lines.slice(0, limit) as line, index (index)}
    <div class={["line", line.change, { gap: line.gap }]}>
      <span class="number" aria-hidden="true">{line.oldLine}</span>
      <span class="number" aria-hidden="true">{line.newLine}</span>
      <span class="sign">{SIGNS[line.change]}</span>
      <span class="text" dir="auto">{line.text}</span>
    </div>
  {/each}
  {#if lines.length > limit}
    <p>
      <Button size="small" onclick={() => (limit += 5 * PAGE)}>
        Show more ({plural(lines.length - limit, "line")} left)
      </Button>
    </p>
  {/if}
</div>

<style>
  .file {
    overflow: hidden;
    border: 1px solid var(--border);
    border-radius: var(--radius);
  }

  .head {
    display: flex;
    align-items: center;
    gap: var(--space-2);
    padding: 6px var(--space-3);
    background: var(--bg-sunken);
  }

  .counts {
    margin-left: auto;
    font-size: var(--text-sm);
    font-weight: 500;
    white-space: nowrap;
  }

  p {
    padding: var(--space-2) var(--space-3);
  }

  .line {
    display: grid;
    grid-template-columns: 36px 36px 24px minmax(0, 1fr);
    padding-right: var(--space-3);
    font: var(--text-sm) / 20px var(--font-mono);
    font-variant-ligatures: none;
  }

  .gap {
    border-top: 6px solid var(--bg-hover);
  }

  .number,
  .sign {
    -webkit-user-select: none;
    user-select: none;
  }

  .number {
    color: var(--text-muted);
    font-size: var(--text-xs);
    text-align: right;
  }

  .sign {
    text-align: center;
  }

  .text {
    white-space: pre-wrap;
    overflow-wrap: anywhere;
  }

  .added {
    background: var(--success-soft);
  }

  .removed {
    background: var(--danger-soft);
  }

  /* A new file reads better as plain text than as a wall of green. */
  .whole .line {
    grid-template-columns: 0 36px 16px minmax(0, 1fr);
    background: none;
  }

  .whole .sign {
    visibility: hidden;
  }

  .plus,
  .added .sign {
    color: var(--success);
  }

  .minus,
  .removed .sign {
    color: var(--danger);
  }
</style>
