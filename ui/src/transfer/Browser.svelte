<!-- @component A large dialog's body: a long list, and the details of the row that is chosen. -->
<script lang="ts" generics="T">
  import Square from "@lucide/svelte/icons/square";
  import SquareCheck from "@lucide/svelte/icons/square-check";
  import type { Snippet } from "svelte";
  import { VirtualList } from "../shared";

  interface Props {
    label: string;
    items: T[];
    title: (item: T) => string;
    subtitle: (item: T) => string;
    marks?: Snippet<[T]>;
    detail: Snippet<[T]>;
    /** Gives the rows checkboxes. Null for a row that cannot be ticked. */
    isTicked?: (item: T) => boolean | null;
    ontick?: (item: T, ticked: boolean) => void;
    /** Above the list. */
    tools?: Snippet;
  }

  let { label, items, title, subtitle, marks, detail, isTicked, ontick, tools }: Props = $props();

  const rows = $derived(items.map((item, index) => ({ item, key: String(index) })));
  let chosen = $derived(rows[0]);
  const ticked = $derived(
    isTicked && new Set(rows.filter(({ item }) => isTicked(item)).map(({ key }) => key)),
  );

  function toggle(item: T) {
    const now = isTicked?.(item) ?? null;
    if (now !== null) ontick?.(item, !now);
  }

  function onselect(row: (typeof rows)[number], { target }: Event) {
    chosen = row;
    if (target instanceof Element && target.closest(".tick")) toggle(row.item);
  }

  function onkeydown(event: KeyboardEvent) {
    if (event.key !== " " || !chosen) return;
    event.preventDefault();
    toggle(chosen.item);
  }
</script>

<div class="browser">
  <div class="list">
    {@render tools?.()}
    <VirtualList
      {label}
      items={rows}
      key={(row) => row.key}
      rowHeight={50}
      current={chosen?.key ?? null}
      selected={ticked}
      {onselect}
      {onkeydown}
    >
      {#snippet row({ item })}
        {#if isTicked}
          {const state = $derived(isTicked(item))}
          <span class={["tick", { on: state, absent: state === null }]}>
            {#if state}<SquareCheck size={17} />{:else}<Square size={17} />{/if}
          </span>
        {/if}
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

  /* The checkbox shows what is ticked, so only the open row stands out. */
  .list :global([role="option"]:not(.current, :hover)) {
    background: none;
  }

  .list :global([role="option"].current) {
    background-color: var(--bg-selected);
  }

  .tick {
    display: grid;
    flex: none;
    align-self: stretch;
    place-items: center;
    width: 28px;
    margin: 0 -4px 0 -6px;
    color: var(--text-muted);
  }

  .on {
    color: var(--accent-text);
  }

  .absent {
    visibility: hidden;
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
