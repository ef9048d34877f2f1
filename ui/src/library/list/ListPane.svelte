<script lang="ts">
  import ArrowLeft from "@lucide/svelte/icons/arrow-left";
  import Plus from "@lucide/svelte/icons/plus";
  import Trash2 from "@lucide/svelte/icons/trash-2";
  import { Button, IconButton, isShortcut, layout, plural } from "../../shared";
  import { ProgressBar, SearchField, VirtualList } from "../../shared";
  import TransferMenu from "../../transfer/TransferMenu.svelte";
  import { trash } from "../actions";
  import { UNFILTERED, type Library, type Row } from "../library.svelte";
  import { everything, extended, only, toggled } from "../selection";
  import EmptyList from "./EmptyList.svelte";
  import PlaybookRow from "./PlaybookRow.svelte";
  import SelectionActions from "./SelectionActions.svelte";
  import TagFilter from "./TagFilter.svelte";

  interface Props {
    library: Library;
    oncreate: () => void;
    /** The user wants to go on into the open playbook. */
    onenter: () => void;
  }

  let { library, oncreate, onenter }: Props = $props();
  let search: SearchField;
  let list = $state<VirtualList<Row>>();

  const { trashed, query } = $derived(library.filter);

  export function focus(part: "search" | "rows"): void {
    (part === "rows" && list ? list : search).focus();
  }

  async function onselect({ id }: Row, event: MouseEvent | KeyboardEvent) {
    const click = event instanceof MouseEvent;
    if (event.shiftKey) return library.select(extended(library.selection, id, library.order));
    if (click && (event.ctrlKey || event.metaKey)) {
      return library.select(toggled(library.selection, id));
    }
    await library.select(only(id));
    if (click) library.detailShown = true;
  }

  function onListKey(event: KeyboardEvent) {
    const ids = [...library.selection.ids];
    if (isShortcut(event, "Enter")) {
      onenter();
    } else if (isShortcut(event, "Mod+A")) {
      void library.select(everything(library.selection, library.order));
    } else if (isShortcut(event, "Delete") || isShortcut(event, "Mod+Backspace")) {
      if (!trashed) void trash(library, ids);
      else if (ids.length > 0) library.purging = ids;
    } else {
      return;
    }
    event.preventDefault();
  }

  function onSearchKey(event: KeyboardEvent) {
    if (event.key.startsWith("Arrow")) list?.navigate(event);
    if (event.key !== "Enter") return;
    event.preventDefault();
    onenter();
  }
</script>

<div class="bar">
  {#if trashed}
    <IconButton icon={ArrowLeft} label="Leave the trash" onclick={() => library.show(UNFILTERED)} />
    <h1>Trash</h1>
    <Button
      size="small"
      disabled={library.rows.length === 0 || query !== ""}
      onclick={() => (library.purging = library.order)}
    >
      Empty trash
    </Button>
  {:else}
    <h1>Playbooks</h1>
    <TransferMenu />
    <IconButton icon={Plus} label="New playbook" shortcut="Mod+N" onclick={oncreate} />
  {/if}
</div>

<div class="filters">
  <SearchField
    bind:this={search}
    label={trashed ? "Search the trash" : "Search playbooks"}
    bind:value={() => query, (query) => void library.show({ query })}
    onkeydown={onSearchKey}
  />
  {#if !trashed && library.tags.length > 0}
    <TagFilter
      tags={library.tags}
      chosen={library.filter.tag}
      onchange={(tag) => library.show({ tag })}
    />
  {/if}
</div>

{#if library.rows.length > 0 && !library.listFailure}
  <VirtualList
    bind:this={list}
    label="Playbooks"
    items={library.rows}
    key={(row) => row.id}
    rowHeight={56}
    current={library.selection.current}
    selected={library.selection.ids}
    {onselect}
    onkeydown={onListKey}
  >
    {#snippet row(row)}<PlaybookRow {row} />{/snippet}
  </VirtualList>
{:else}
  <EmptyList {library} {oncreate} />
{/if}

<div class="foot">
  {#if library.batch && library.batch.total > 1}
    {const batch = $derived(library.batch)}
    <span><ProgressBar label="Playbooks done" done={batch.done} total={batch.total} /></span>
    <Button size="small" onclick={() => (batch.cancelled = true)}>Cancel</Button>
  {:else if layout.narrow && library.selection.ids.size > 1}
    <span>{library.selection.ids.size} selected</span>
    <SelectionActions {library} />
  {:else}
    <span role="status">{library.listed ? plural(library.rows.length, "playbook") : ""}</span>
    <IconButton
      icon={Trash2}
      label="Trash"
      aria-pressed={trashed}
      onclick={() => library.show({ ...UNFILTERED, trashed: !trashed })}
    />
  {/if}
</div>

<style>
  h1,
  span {
    flex: 1;
  }

  .filters {
    display: flex;
    flex-direction: column;
    gap: var(--space-2);
    padding: 0 var(--space-2) var(--space-2);
  }

  .foot {
    display: flex;
    flex: none;
    align-items: center;
    gap: var(--space-2);
    height: var(--bar-height);
    padding: 0 var(--space-3) 0 var(--space-4);
    border-top: 1px solid var(--border);
  }

  span {
    color: var(--text-muted);
    font-size: var(--text-sm);
  }
</style>
