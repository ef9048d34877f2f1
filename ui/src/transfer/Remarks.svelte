<!-- @component Where an item of an import came from, and what is wrong with it. -->
<script lang="ts">
  import type { ImportedItem } from "../api";
  import { Notice } from "../shared";

  let { item }: { item: Pick<ImportedItem, "source" | "error" | "warnings"> } = $props();
</script>

<code class="muted" dir="auto">{item.source}</code>
{#if item.error}<Notice tone="danger">{item.error}</Notice>{/if}
{#each item.warnings as warning, index (index)}<Notice tone="warning">{warning}</Notice>{/each}
