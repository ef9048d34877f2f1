<!-- @component A line that opens. What is inside is not drawn until it does. -->
<script lang="ts">
  import ChevronRight from "@lucide/svelte/icons/chevron-right";
  import type { Snippet } from "svelte";

  interface Props {
    line: Snippet;
    children: Snippet;
    open?: boolean;
  }

  let { line, children, open = $bindable(false) }: Props = $props();
</script>

<div>
  <button type="button" aria-expanded={open} onclick={() => (open = !open)}>
    <ChevronRight size={13} />{@render line()}
  </button>
  {#if open}<div class="inside">{@render children()}</div>{/if}
</div>

<style>
  button {
    display: flex;
    align-items: center;
    gap: 6px;
    width: 100%;
    min-height: 26px;
    border-radius: var(--radius-small);
    color: var(--text-muted);
    font-size: var(--text-sm);
    text-align: start;
  }

  button:hover {
    color: var(--text);
  }

  button > :global(:first-child) {
    flex: none;
    transition: rotate var(--quick);
  }

  [aria-expanded="true"] > :global(:first-child) {
    rotate: 90deg;
  }

  .inside {
    margin-left: 6px;
    padding-left: var(--space-3);
    border-left: 1px solid var(--border);
  }
</style>
