<script lang="ts">
  import { Button, Dialog, ProgressBar } from "../shared";
  import type { Task } from "./task.svelte";

  let { task }: { task: Task } = $props();

  const { done, total, label } = $derived(task.progress ?? { done: 0, total: null, label: "" });
</script>

<Dialog title={task.title} onclose={() => task.cancel()}>
  <div>
    <ProgressBar label={task.title} {done} {total} />
    <p>
      <span class="truncate" dir="auto">{label || "Starting"}</span>
      {#if total}
        <span>{done.toLocaleString("en")} of {total.toLocaleString("en")}</span>
      {:else if done}
        <span>{done.toLocaleString("en")}</span>
      {/if}
    </p>
  </div>
  {#snippet footer()}
    <Button busy={task.cancelling} onclick={() => task.cancel()}>Cancel</Button>
  {/snippet}
</Dialog>

<style>
  p {
    display: flex;
    justify-content: space-between;
    gap: var(--space-4);
    margin-top: var(--space-2);
    color: var(--text-muted);
    font-size: var(--text-sm);
    font-variant-numeric: tabular-nums;
    white-space: nowrap;
  }
</style>
