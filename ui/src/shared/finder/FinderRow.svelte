<script lang="ts">
  import { clip, Kbd } from "../index";
  import { pieces, ROW_CHARS, type Row } from "./rows";

  interface Props {
    id: string;
    row: Row;
    selected: boolean;
    onpoint: () => void;
  }

  let { id, row, selected, onpoint }: Props = $props();

  // On its own, so that another row with the same icon redraws nothing.
  const Glyph = $derived(row.icon);
</script>

<!-- The combobox holds the focus and takes the keys for its options. -->
<!-- svelte-ignore a11y_click_events_have_key_events, a11y_interactive_supports_focus -->
<div
  {id}
  class={["row", { playbook: row.playbook }]}
  role="option"
  aria-selected={selected}
  onmousemove={(event) => (event.movementX || event.movementY) && onpoint()}
  onclick={() => row.choose()}
>
  <span class="glyph"><Glyph size={14} /></span>
  <span class="title truncate" dir="auto">
    {#each pieces(row.title, row.marks) as piece, index (index)}
      {piece.plain}<mark>{piece.matched}</mark>
    {/each}
  </span>
  <span class="detail" dir="auto">{clip(row.detail ?? "", ROW_CHARS - row.title.length)}</span>
  {#if row.shortcut}<Kbd shortcut={row.shortcut} />{/if}
</div>

<style>
  .row {
    display: flex;
    align-items: center;
    gap: 10px;
    height: 38px;
    padding: 0 10px 0 var(--space-2);
    border-radius: 8px;
    contain: strict;
  }

  .row[aria-selected="true"] {
    background: var(--bg-selected);
  }

  .glyph {
    display: grid;
    flex: none;
    place-items: center;
    width: 24px;
    height: 24px;
    border-radius: 6px;
    background: var(--bg-hover);
    color: var(--text-soft);
  }

  .playbook .glyph {
    background: var(--accent-soft);
    color: var(--accent-text);
  }

  .row[aria-selected="true"] .glyph {
    background: var(--accent);
    color: var(--on-accent);
  }

  .title {
    font-size: var(--text-lg);
    font-weight: 500;
  }

  mark {
    background: none;
    color: var(--accent-text);
  }

  /* It fades out, because finding the place for an ellipsis took five sixths of the list's layout. */
  .detail {
    flex: 1;
    overflow: hidden;
    color: var(--text-muted);
    white-space: nowrap;
    mask-image: linear-gradient(to left, transparent, black 32px);
  }

  /* It ends beside the title, where a fade would hide the end even of a short one. */
  .detail:dir(rtl) {
    text-align: left;
    text-overflow: ellipsis;
    mask-image: none;
  }
</style>
