<!-- @component One thing in a settings list: what it is, what can be done to it, and any details. -->
<script lang="ts">
  import type { Snippet } from "svelte";
  import type { Icon } from "./types";

  interface Props {
    icon: Icon;
    /** Colours the icon, for something that is in use. */
    active?: boolean;
    title: string;
    note?: string;
    actions: Snippet;
    children?: Snippet;
  }

  let { icon: Glyph, active = false, title, note, actions, children }: Props = $props();
</script>

<li>
  <div class="line">
    <Glyph size={16} color={active ? "var(--accent-text)" : "var(--text-muted)"} />
    <div class="words">
      <p class="title" dir="auto">{title}</p>
      {#if note}<p class="note" dir="auto">{note}</p>{/if}
    </div>
    {@render actions()}
  </div>
  <div class="details">{@render children?.()}</div>
</li>

<style>
  li:not(:first-child) {
    border-top: 1px solid var(--border);
  }

  .line {
    display: flex;
    align-items: center;
    gap: var(--space-3);
    padding: 10px var(--space-3);
  }

  .words {
    flex: 1;
    min-width: 0;
    overflow-wrap: anywhere;
  }

  .title {
    font-weight: 500;
  }

  .note {
    color: var(--text-muted);
    font-size: var(--text-sm);
  }

  .details:has(:global(*)) {
    display: grid;
    gap: var(--space-2);
    max-height: 260px;
    padding: 0 var(--space-3) var(--space-3);
    overflow-y: auto;
  }
</style>
