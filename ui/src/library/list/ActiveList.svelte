<!-- @component The library's rows: the user's own playbooks, then those added from public. -->
<script lang="ts">
  import { isShortcut, VirtualList } from "../../shared";
  import { sharing } from "../../shared/team/sharing.svelte";
  import { trash } from "../actions";
  import { isAdded, type Library, type Row } from "../library.svelte";
  import { everything, extended, only, toggled } from "../selection";
  import EmptyList from "./EmptyList.svelte";
  import PlaybookRow from "./PlaybookRow.svelte";
  import TagFilter from "./TagFilter.svelte";

  interface Props {
    library: Library;
    oncreate: () => void;
    /** The user wants to go on into the open playbook. */
    onenter: () => void;
  }

  let { library, oncreate, onenter }: Props = $props();
  let list = $state<VirtualList<Row>>();

  const { trashed } = $derived(library.filter);
  const headings = $derived.by(() => {
    const firstAdded = library.rows.findIndex(isAdded);
    if (trashed || (firstAdded < 0 && !sharing.hasServer)) return [];
    return [
      ...(firstAdded !== 0 ? [{ before: 0, label: "Yours" }] : []),
      ...(firstAdded >= 0 ? [{ before: firstAdded, label: "Added from public" }] : []),
    ];
  });

  export function rows(): VirtualList<Row> | undefined {
    return list;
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

  function onkeydown(event: KeyboardEvent) {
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
</script>

{#if !trashed && library.tags.length > 0}
  <div>
    <TagFilter
      tags={library.tags}
      chosen={library.filter.tag}
      onchange={(tag) => library.show({ tag })}
    />
  </div>
{/if}

{#if library.rows.length > 0 && !library.listFailure}
  <VirtualList
    bind:this={list}
    label="Playbooks"
    items={library.rows}
    key={(row) => row.id}
    rowHeight={56}
    {headings}
    current={library.selection.current}
    selected={library.selection.ids}
    {onselect}
    {onkeydown}
  >
    {#snippet row(row)}<PlaybookRow {row} />{/snippet}
  </VirtualList>
{:else}
  <EmptyList {library} {oncreate} />
{/if}

<style>
  div {
    padding: 0 var(--space-2) var(--space-2);
  }
</style>
