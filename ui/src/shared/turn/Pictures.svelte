<!-- @component The pictures that a turn's tools gave. -->
<script lang="ts">
  import type { Turn } from "../../api";
  import Picture from "./Picture.svelte";

  let { turn }: { turn: Turn } = $props();

  const pictures = $derived(turn.trace.flatMap((entry) => entry.pictures ?? []));
</script>

{#if pictures.length > 0}
  <div class="pictures">
    {#each pictures as picture, index (index + picture.digest)}<Picture {picture} />{/each}
  </div>
{/if}

<style>
  .pictures {
    display: flex;
    flex-wrap: wrap;
    align-items: start;
    gap: var(--space-2);
  }
</style>
