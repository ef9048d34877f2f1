<!-- @component A large dialog's body: a long list, and the details of the row that is chosen. -->
<script lang="ts" generics="T">
  import type { Snippet } from "svelte";
  import { VirtualList } from "../shared";

  interface Props {
    label: string;
    items: T[];
    title: (item: T) => string;
    subtitle: (item: T) => string;
    marks?: Snippet<[T]>;
    detail: Snippet<[T]>;
  }

  let { label, items, title, subtitle, marks, detail }: Props = $props();

  const rows = $derived(items.map((item, index) => ({ item, key: String(index) })));
  let chosen = $derived(rows[0]);
</script>

<div class="browser">
  <div class="list">
    <VirtualList
      {label}
      items={rows}
      key={(row) => row.key}
      rowHeight={50}
      current={chosen?.key ?? null}
      onselect={(row) => (chosen = row)}
    >
      {#snippet row({ item })}
        <div class="text">
          <p class="title truncate" dir="auto">{title(item)}</p>
          <p class="subtitle truncate muted" dir="auto">{subtitle(item)}</p>
        </div>
        {@render marks?.(item)}
      {/snippet}
    </VirtualList>
  </div>
  {#if chosen}
    {#key chosen}
      <!-- A region that scrolls must be reachable by keyboard. -->
      <!-- svelte-ignore a11y_no_noninteractive_tabindex -->
      <section tabindex="0" aria-label="Details">
        <h3 dir="auto">{title(chosen.item)}</h3>
        {@render detail(chosen.item)}
      </section>
    {/key}
  {/if}
</div>

<style>
  .browser {
    display: flex;
    flex: 1;
    min-height: 0;
  }

  .list {
    display: flex;
    flex-direction: column;
    width: 38%;
    padding: var(--space-2) 0 0 var(--space-1);
    border-right: 1px solid var(--border);
    background: var(--bg-pane);
  }

  .text {
    flex: 1;
    min-width: 0;
  }

  .title {
    font-weight: 550;
  }

  .subtitle {
    font-size: var(--text-sm);
  }

  section {
    display: flex;
    flex: 1;
    flex-direction: column;
    gap: var(--space-3);
    min-width: 0;
    padding: var(--space-4) 20px;
    overflow-y: auto;
    outline-offset: -2px;
    overflow-wrap: anywhere;
  }

  h3 {
    margin-bottom: calc(-1 * var(--space-2));
    font-size: var(--text-xl);
  }
</style>
