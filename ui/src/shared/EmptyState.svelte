<!-- @component Fills a pane that is empty, loading or has failed. -->
<script lang="ts">
  import type { Snippet } from "svelte";
  import Spinner from "./Spinner.svelte";
  import type { Icon } from "./types";

  interface Props {
    title: string;
    text?: string;
    icon?: Icon;
    loading?: boolean;
    failure?: boolean;
    /** Buttons that say what to do next. */
    children?: Snippet;
  }

  let { title, text, icon: Glyph, loading = false, failure = false, children }: Props = $props();
</script>

<div class={["empty", { loading, failure }]} role={failure ? "alert" : "status"}>
  {#if loading}
    <Spinner size={18} />
  {:else if Glyph}
    <span class="glyph"><Glyph size={20} /></span>
  {/if}
  <p class="title" dir="auto">{title}</p>
  {#if text}<p dir="auto">{text}</p>{/if}
  {#if children}<div class="actions">{@render children()}</div>{/if}
</div>

<style>
  .empty {
    display: flex;
    flex: 1;
    flex-direction: column;
    align-items: center;
    justify-content: center;
    gap: var(--space-1);
    padding: var(--space-5);
    color: var(--text-muted);
    text-align: center;
  }

  /* Most loads end before this shows, so they do not flash. */
  .loading {
    animation: appear 200ms 250ms backwards;
  }

  .glyph {
    display: grid;
    place-items: center;
    width: 44px;
    height: 44px;
    margin-bottom: var(--space-2);
    border: 1px solid var(--border);
    border-radius: var(--radius-large);
    background: var(--bg-raised);
    box-shadow: var(--shadow-small);
  }

  .failure .glyph {
    color: var(--danger);
  }

  p {
    max-width: 360px;
    overflow-wrap: anywhere;
  }

  .empty:not(.loading) .title {
    color: var(--text);
    font-size: var(--text-lg);
    font-weight: 600;
  }

  .actions {
    display: flex;
    flex-wrap: wrap;
    justify-content: center;
    gap: var(--space-2);
    margin-top: var(--space-3);
  }
</style>
