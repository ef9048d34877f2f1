<!-- @component A field over a list of what matches it: an ARIA combobox. Both windows use it. -->
<script lang="ts">
  import SearchIcon from "@lucide/svelte/icons/search";
  import { onMount, untrack, type Snippet } from "svelte";
  import { onChanged, type Playbook } from "../../api";
  import { isComposing, Notice, plural } from "../index";
  import ActionBar from "./ActionBar.svelte";
  import type { Action } from "./actions";
  import FinderRow from "./FinderRow.svelte";
  import type { Row } from "./rows";
  import type { Search } from "./search.svelte";

  interface Props {
    search: Search;
    label: string;
    placeholder: string;
    onedit: (playbook: Playbook) => unknown;
    /** Shown while there are no rows at all. */
    empty?: Snippet;
  }

  let { search, label, placeholder, onedit, empty }: Props = $props();
  const id = $props.id();

  const PAGE_ROWS = 8;
  /** Enough to overflow the list. Laying out rows is most of what a keystroke costs. */
  const FIRST_ROWS = 9;

  let field: HTMLInputElement;
  let choosing = false;

  /** Whether the user has moved down the list, and so needs all of it. */
  let scrolled = $state(false);
  const drawn = $derived(scrolled || search.index >= PAGE_ROWS ? Infinity : FIRST_ROWS);

  /** Runs of rows under one heading. */
  const groups = $derived.by(() => {
    const runs: { name: Row["group"]; start: number; rows: Row[] }[] = [];
    search.rows.forEach((row, start) => {
      if (runs.at(-1)?.name !== row.group) runs.push({ name: row.group, start, rows: [] });
      runs.at(-1)?.rows.push(row);
    });
    return runs;
  });

  const actions: Action[] = $derived([
    ...(search.row?.playbook ? [{ label: "Edit", shortcut: "Mod+E", run: edit }] : []),
    {
      label: search.row?.verb ?? "Choose",
      shortcut: "Enter",
      run: choose,
      disabled: !search.row && !search.behind,
    },
  ]);

  onMount(() => {
    focus();
    field.select();
    search.refresh();
    return onChanged("library", () => search.refresh());
  });

  let list: HTMLElement;
  $effect(() => {
    void search.text;
    if (search.index > 0)
      document.getElementById(`${id}-${search.index}`)?.scrollIntoView({ block: "nearest" });
    else if (untrack(() => scrolled)) list.scrollTop = 0;
  });

  export function focus(): void {
    field.focus();
  }

  /** A second Enter, while the first waits for its results, must not send anything twice. */
  async function choose() {
    if (choosing) return;
    choosing = true;
    const row = await search.settledRow();
    choosing = false;
    await row?.choose();
  }

  async function edit() {
    const playbook = (await search.settledRow())?.playbook;
    if (playbook) await onedit(playbook);
  }

  function onkeydown(event: KeyboardEvent) {
    if (isComposing(event)) return;
    const { index, rows } = search;
    const moves: Record<string, number> = {
      ArrowDown: (index + 1) % rows.length,
      ArrowUp: (index + rows.length - 1) % rows.length,
      PageDown: Math.min(index + PAGE_ROWS, rows.length - 1),
      PageUp: Math.max(index - PAGE_ROWS, 0),
    };
    const next = moves[event.key];
    if (next === undefined) return;
    event.preventDefault();
    search.highlight(next);
  }
</script>

<!-- On coming back, typing replaces the old text. -->
<svelte:window onblur={() => field.select()} />

<div class="field">
  <SearchIcon size={18} />
  <input
    bind:this={field}
    bind:value={search.text}
    role="combobox"
    aria-label={label}
    aria-autocomplete="list"
    aria-controls={id}
    aria-expanded={search.rows.length > 0}
    aria-activedescendant={search.row && `${id}-${search.index}`}
    autocomplete="off"
    spellcheck="false"
    dir="auto"
    {placeholder}
    {onkeydown}
    onpaste={(event) => (search.pasted = event.clipboardData?.getData("text/plain") ?? "")}
  />
</div>

{#if search.error}
  <div class="failure"><Notice tone="danger">{search.error.message}</Notice></div>
{/if}
<div
  bind:this={list}
  {id}
  class="list"
  role="listbox"
  tabindex="-1"
  aria-label="Results"
  aria-busy={search.behind}
  hidden={search.rows.length === 0}
  onscroll={() => (scrolled = list.scrollTop > 0)}
  onmousedown={(event) => event.preventDefault()}
>
  <!-- Keyed by position: a keystroke then rewrites text, and makes no new elements. -->
  {#each groups as group, position (position)}
    <div class={{ last: !group.name }} role="group" aria-label={group.name ?? "The agent"}>
      {#if group.name}<p class="heading" aria-hidden="true">{group.name}</p>{/if}
      {#each group.rows.slice(0, drawn) as row, offset (offset)}
        {const index = $derived(group.start + offset)}
        <FinderRow
          id="{id}-{index}"
          {row}
          selected={index === search.index}
          onpoint={() => search.highlight(index)}
        />
      {/each}
    </div>
  {/each}
</div>
{#if search.rows.length === 0}
  <div class="empty">
    {#if !search.behind && !search.error}{@render empty?.()}{/if}
  </div>
{/if}

<ActionBar {actions}>
  {#if search.text.trim() && !search.error}
    {const found = $derived(search.rows.filter(({ group }) => group).length)}
    {found > 0 ? plural(found, "result") : "Nothing matches"}
  {/if}
</ActionBar>

<style>
  .field {
    display: flex;
    flex: none;
    align-items: center;
    gap: 13px;
    height: 56px;
    padding: 0 var(--space-4) 0 19px;
    border-bottom: 1px solid var(--border);
    color: var(--text-muted);
  }

  input {
    flex: 1;
    min-width: 0;
    height: 100%;
    outline: none;
    color: var(--text);
    font-size: 17px;
  }

  .failure {
    padding: var(--space-2) var(--space-2) 0;
  }

  .list {
    flex: 1;
    min-height: 0;
    padding: 0 0 0 var(--space-2);
    overflow-y: scroll;
    outline: none;
    scroll-padding: 32px 0 46px;
    -webkit-user-select: none;
    user-select: none;
  }

  .list > :last-child {
    padding-bottom: 6px;
  }

  .heading {
    padding: 10px 10px var(--space-1);
    color: var(--text-muted);
    font-size: var(--text-sm);
    font-weight: 500;
  }

  .last {
    position: sticky;
    bottom: 0;
    padding-top: 6px;
    background: var(--bg);
  }

  .empty {
    display: flex;
    flex: 1;
  }
</style>
