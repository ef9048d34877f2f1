<!-- @component A listbox of rows of one height, which renders only those in view. -->
<script lang="ts" generics="T">
  import { untrack, type Snippet } from "svelte";

  interface Props {
    label: string;
    items: readonly T[];
    key: (item: T) => string;
    rowHeight: number;
    /** A few headings, each above the item with the index `before`. */
    headings?: { before: number; label: string }[];
    /** How many items there are, if `items` is only their start: -1 if that is not known. */
    total?: number;
    /** The last of `items` is about to come into view. */
    onend?: () => unknown;
    /** The key of the row that the arrow keys move from. */
    current: string | null;
    /** Keys of all selected rows, in a list where several can be. */
    selected?: ReadonlySet<string>;
    /** A row was clicked, or reached by key. */
    onselect: (item: T, event: MouseEvent | KeyboardEvent) => void;
    /** Keys that the list does not use itself. */
    onkeydown?: (event: KeyboardEvent) => void;
    row: Snippet<[T]>;
  }

  let {
    label,
    items,
    key,
    rowHeight,
    headings = [],
    total,
    onend,
    current,
    selected,
    onselect,
    onkeydown,
    row,
  }: Props = $props();

  const OVERSCAN = 6;
  const HEADING_HEIGHT = 28;
  const id = $props.id();
  let viewport: HTMLElement;
  let top = $state(0);
  let height = $state(0);

  const position = $derived(items.findIndex((item) => key(item) === current));
  const page = $derived(Math.ceil(height / rowHeight));
  const topRow = $derived(Math.min(Math.floor(top / rowHeight), items.length - page));
  const first = $derived(Math.max(0, topRow - OVERSCAN));
  const shown = $derived(items.slice(first, topRow + page + OVERSCAN));
  const currentShown = $derived(position >= first && position < first + shown.length);

  $effect(() => {
    if (height === 0) return;
    if (position >= 0) {
      // Untracked, or every reload of the items would scroll back to the current one.
      const [start, end] = untrack(() => [offsetOf(position), offsetOf(position + 1)] as const);
      viewport.scrollTop = Math.min(start, Math.max(viewport.scrollTop, end - height));
    }
    // Hiding the list resets its scroll position without an event.
    top = viewport.scrollTop;
  });

  $effect(() => {
    if (first + 2 * page + OVERSCAN >= items.length) onend?.();
  });

  /** Where an item starts, with its heading if it has one. */
  function offsetOf(index: number): number {
    const above = headings.filter(({ before }) => before < index).length;
    return index * rowHeight + above * HEADING_HEIGHT;
  }

  export function focus(): void {
    viewport.focus();
  }

  /** Moves as the key asks, so that a search field can steer the list. False for other keys. */
  export function navigate(event: KeyboardEvent): boolean {
    const targets: Record<string, number> = {
      ArrowDown: position + 1,
      ArrowUp: position - 1,
      PageDown: position + page - 1,
      PageUp: position - page + 1,
      Home: 0,
      End: items.length - 1,
    };
    const target = targets[event.key];
    if (target === undefined) return false;
    event.preventDefault();
    const item = items[Math.min(items.length - 1, Math.max(0, target))];
    if (item !== undefined) onselect(item, event);
    return true;
  }
</script>

<div
  bind:this={viewport}
  bind:clientHeight={height}
  class={["viewport", { adrift: position < 0 }]}
  role="listbox"
  tabindex="0"
  aria-label={label}
  aria-multiselectable={selected !== undefined}
  aria-activedescendant={currentShown ? `${id}-${position}` : undefined}
  onscroll={() => (top = viewport.scrollTop)}
  onkeydown={(event) => navigate(event) || onkeydown?.(event)}
>
  <div style:height="{offsetOf(items.length)}px" style:padding-top="{offsetOf(first)}px">
    {#each shown as item, offset (key(item))}
      {const index = $derived(first + offset)}
      {const heading = $derived(headings.find(({ before }) => before === index))}
      {#if heading}
        <p class="heading" aria-hidden="true" style:height="{HEADING_HEIGHT}px">{heading.label}</p>
      {/if}
      <!-- The listbox holds the focus and takes the keys for its options. -->
      <!-- svelte-ignore a11y_click_events_have_key_events, a11y_interactive_supports_focus -->
      <div
        id="{id}-{index}"
        class={["row", { current: index === position }]}
        role="option"
        aria-selected={selected?.has(key(item)) ?? index === position}
        aria-posinset={index + 1}
        aria-setsize={total ?? items.length}
        style:height="{rowHeight}px"
        onclick={(event) => onselect(item, event)}
      >
        {@render row(item)}
      </div>
    {/each}
  </div>
</div>

<style>
  .viewport {
    flex: 1 1 0;
    min-height: 0;
    padding: 0 var(--space-2);
    overflow-y: auto;
    outline-offset: -2px;
    -webkit-user-select: none;
    user-select: none;
  }

  .viewport:not(.adrift) {
    outline: none;
  }

  .heading {
    padding: 7px var(--space-2) 0;
    color: var(--text-muted);
    font-size: var(--text-xs);
    font-weight: 550;
  }

  .row {
    display: flex;
    align-items: center;
    gap: var(--space-2);
    padding: 0 var(--space-2);
    border-block: 1px solid transparent;
    border-radius: 8px;
    background-clip: padding-box;
  }

  .row:hover {
    background-color: var(--bg-hover);
  }

  .row[aria-selected="true"] {
    background-color: var(--bg-selected);
  }

  .viewport:focus-visible .current {
    box-shadow: inset 0 0 0 1px var(--accent-text);
  }
</style>
