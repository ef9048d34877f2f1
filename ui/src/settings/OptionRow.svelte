<!-- @component One way to get a model. Rows that follow each other join into one card. -->
<script lang="ts">
  import type { Snippet } from "svelte";
  import { Badge, type Icon } from "../shared";

  interface Props {
    icon: Icon;
    title: string;
    badge?: string;
    text: string;
    /** The controls at the row's end. */
    children: Snippet;
    below?: Snippet;
  }

  let { icon: Glyph, title, badge, text, children, below }: Props = $props();
</script>

<div class="row" role="group" aria-label={title}>
  <div class="line">
    <span class="glyph"><Glyph size={16} /></span>
    <div class="words">
      <p class="title">
        <span class="truncate">{title}</span>
        {#if badge}<Badge tone="accent">{badge}</Badge>{/if}
      </p>
      <p class="text">{text}</p>
    </div>
    {@render children()}
  </div>
  {@render below?.()}
</div>

<style>
  .row {
    padding: var(--space-3) 14px;
    border: 1px solid var(--border);
    border-bottom-width: 0;
    background: var(--bg);
  }

  .row:first-child {
    border-top-left-radius: 10px;
    border-top-right-radius: 10px;
  }

  .row:last-child {
    border-bottom-width: 1px;
    border-bottom-right-radius: 10px;
    border-bottom-left-radius: 10px;
  }

  .line {
    display: flex;
    align-items: center;
    gap: var(--space-3);
  }

  .glyph {
    display: grid;
    flex: none;
    place-items: center;
    width: 32px;
    height: 32px;
    border-radius: 8px;
    background: var(--bg-hover);
    color: var(--text-soft);
  }

  .words {
    flex: 1;
    min-width: 0;
  }

  .title {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    gap: 0 var(--space-2);
    font-weight: 550;
  }

  .text {
    color: var(--text-muted);
    font-size: var(--text-sm);
    overflow-wrap: anywhere;
  }
</style>
