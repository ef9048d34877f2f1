<!-- @component A line that opens. What is inside is not drawn until it does. -->
<script lang="ts">
  import ChevronRight from "@lucide/svelte/icons/chevron-right";
  import type { Snippet } from "svelte";

  let { line, children }: { line: Snippet; children: Snippet } = $props();
  let open = $state(false);
</script>

<details bind:open>
  <summary><ChevronRight size={13} />{@render line()}</summary>
  {#if open}<div>{@render children()}</div>{/if}
</details>

<style>
  summary {
    display: flex;
    align-items: center;
    gap: 6px;
    min-height: 26px;
    border-radius: var(--radius-small);
    color: var(--text-muted);
    font-size: var(--text-sm);
    list-style: none;
    cursor: default;
  }

  summary::-webkit-details-marker {
    display: none;
  }

  summary:hover {
    color: var(--text);
  }

  summary > :global(:first-child) {
    flex: none;
    transition: rotate var(--quick);
  }

  [open] > summary > :global(:first-child) {
    rotate: 90deg;
  }

  div {
    margin-left: 6px;
    padding-left: var(--space-3);
    border-left: 1px solid var(--border);
  }
</style>
