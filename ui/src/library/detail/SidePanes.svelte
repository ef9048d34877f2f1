<!-- @component A tab's own small list, beside a toolbar and what the list selects. -->
<script lang="ts">
  import type { Snippet } from "svelte";

  let { side, toolbar, children }: { side: Snippet; toolbar: Snippet; children: Snippet } =
    $props();
</script>

<div class="panes">
  <div class="side">{@render side()}</div>
  <div class="main">
    <div class="toolbar">{@render toolbar()}</div>
    {@render children()}
  </div>
</div>

<style>
  .panes {
    display: flex;
    flex: 1;
    min-height: 0;
    padding-left: calc(var(--gutter) - var(--space-4));
  }

  .side,
  .main {
    display: flex;
    flex-direction: column;
    min-width: 0;
  }

  .side {
    width: min(230px, 34%);
    padding-top: var(--space-2);
    border-right: 1px solid var(--border);
  }

  .main {
    --gutter: var(--space-4);
    flex: 1;
  }

  .toolbar {
    display: flex;
    flex: none;
    align-items: center;
    gap: var(--space-2);
    height: 44px;
    padding: var(--space-2) var(--space-4) 0;
  }
</style>
