<script lang="ts">
  import type { FileDiff } from "../api";
  import Button from "./Button.svelte";
  import FileDiffView from "./FileDiffView.svelte";
  import { plural } from "./format";

  let { files }: { files: FileDiff[] } = $props();

  const PAGE = 12;
  let limit = $state(PAGE);
</script>

<div class="diff">
  {#each files.slice(0, limit) as file (file)}
    <FileDiffView {file} />
  {:else}
    <p class="muted">The files are the same.</p>
  {/each}
  {#if files.length > limit}
    <Button onclick={() => (limit += PAGE)}>
      Show more ({plural(files.length - limit, "file")} left)
    </Button>
  {/if}
</div>

<style>
  .diff {
    display: flex;
    flex: none;
    flex-direction: column;
    gap: var(--space-3);
  }
</style>
