<!-- @component A bordered list of `Row`s. It takes no room while it has none. -->
<script lang="ts">
  import type { Snippet } from "svelte";

  let { children }: { children: Snippet } = $props();
</script>

<ul>{@render children()}</ul>

<style>
  ul {
    padding: 0;
    border: 1px solid var(--border);
    border-radius: 9px;
    list-style: none;
  }

  ul:not(:has(:global(li))) {
    display: none;
  }
</style>
