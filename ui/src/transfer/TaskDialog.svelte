<script lang="ts">
  import { Button, Dialog, formatBytes, ProgressBar } from "../shared";
  import type { Task } from "../shared/transfer/task.svelte";

  let { task }: { task: Task } = $props();

  const { done, total, label, inBytes } = $derived(
    task.progress ?? { done: 0, total: null, label: "", inBytes: false },
  );
  const amount = (count: number) => (inBytes ? formatBytes(count) : count.toLocaleString("en"));
</script>

<Dialog title={task.title} onclose={() => task.cancel()}>
  <div>
    <ProgressBar label={task.title} {done} {total} />
    <p>
      <span class="truncate" dir="auto">{label || "Starting"}</span>
      {#if total}
        <span>{amount(done)} of {amount(total)}</span>
      {:else if done}
        <span>{amount(done)}</span>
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
