<!-- @component The library's rows: the user's own playbooks, then those added from the team. -->
<script lang="ts">
  import { isShortcut, VirtualList } from "../../shared";
  import { sharing } from "../../shared/team/sharing.svelte";
  import { trash } from "../actions";
  import { isAdded, type Library, type Row } from "../library.svelte";
  import { everything, extended, only, ticked, toggled } from "../selection";
  import EmptyList from "./EmptyList.svelte";
  import ListTools from "./ListTools.svelte";
  import PlaybookRow from "./PlaybookRow.svelte";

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
      ...(firstAdded >= 0 ? [{ before: firstAdded, label: "Added from your team" }] : []),
    ];
  });

  export function rows(): VirtualList<Row> | undefined {
    return list;
  }

  async function onselect({ id }: Row, event: MouseEvent | KeyboardEvent) {
    const click = event instanceof MouseEvent;
    const { selection } = library;
    if (event.shiftKey) return library.select(extended(selection, id, library.order));
    const onTick = event.target instanceof Element && event.target.closest(".tick");
    if (click && (onTick || selection.ticking)) return library.select(ticked(selection, id));
    if (click && (event.ctrlKey || event.metaKey)) return library.select(toggled(selection, id));
    if (selection.ticking) return library.select({ ...selection, current: id, anchor: id });
    await library.select(only(id));
    if (click) library.detailShown = true;
  }

  function onkeydown(event: KeyboardEvent) {
    const ids = [...library.selection.ids];
    if (isShortcut(event, "Enter")) {
      onenter();
    } else if (event.key === " " && library.selection.current !== null) {
      void library.select(ticked(library.selection, library.selection.current));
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

{#if library.total > 0 || library.narrowed}<ListTools {library} />{/if}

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
    {#snippet row(row)}<PlaybookRow {row} {library} />{/snippet}
  </VirtualList>
{:else}
  <EmptyList {library} {oncreate} />
{/if}
