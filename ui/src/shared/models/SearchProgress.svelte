<!-- @component How far the search model's download has come, or else the index. -->
<script lang="ts">
  import type { SearchStatus } from "../../api";
  import { formatBytes, plural, ProgressBar } from "../index";
  import { search } from "./search.svelte";

  let { status }: { status: SearchStatus } = $props();

  const { playbooks, described, embedded } = $derived(status);
</script>

<div class="progress">
  {#if search.download}
    {const { done, total } = $derived(search.download)}
    <ProgressBar label="Downloading the search model" {done} {total} />
    <p>{total ? `${formatBytes(done)} of ${formatBytes(total)}` : "Connecting"}</p>
  {:else if embedded < playbooks}
    <ProgressBar label="Preparing search" done={described + embedded} total={2 * playbooks} />
    <p>
      {#if described < playbooks}
        Reading descriptions: {described.toLocaleString("en")}
      {:else}
        Reading instructions: {embedded.toLocaleString("en")}
      {/if}
      of {playbooks.toLocaleString("en")}. You can search while this runs.
    </p>
  {:else}
    <p>{plural(playbooks, "playbook")} ready to search.</p>
  {/if}
</div>

<style>
  .progress {
    display: grid;
    gap: var(--space-1);
    font-variant-numeric: tabular-nums;
  }

  p {
    color: var(--text-muted);
    font-size: var(--text-sm);
  }
</style>
