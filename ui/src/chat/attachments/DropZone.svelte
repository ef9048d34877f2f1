<!-- @component Takes files dropped on what it wraps, which stays above the overlay for imports. -->
<script lang="ts">
  import type { Snippet } from "svelte";
  import { onFileDrag } from "../../api";
  import { afterFirstPaint } from "../../shared";

  let { ondrop, children }: { ondrop: (paths: string[]) => void; children: Snippet } = $props();

  let zone: HTMLElement;
  let dragging = $state(false);
  let over = $state(false);

  afterFirstPaint(() =>
    onFileDrag((drag) => {
      dragging = drag.kind === "over";
      const inside = drag.kind !== "leave" && zone.contains(drag.target);
      over = dragging && inside;
      if (drag.kind === "drop" && inside) ondrop(drag.paths);
    }),
  );
</script>

<div bind:this={zone} class={{ dragging }} data-takes-files>
  {@render children()}
  {#if dragging}<p class={{ over }}>Drop here to attach</p>{/if}
</div>

<style>
  div {
    position: relative;
  }

  .dragging {
    z-index: 61;
  }

  p {
    position: absolute;
    inset: 0;
    display: grid;
    place-items: center;
    border: 1.5px dashed var(--accent-text);
    border-radius: 14px;
    background: var(--bg-raised);
    color: var(--accent-text);
    font-weight: 550;
  }

  .over {
    border-style: solid;
    background: var(--accent-soft);
  }
</style>
