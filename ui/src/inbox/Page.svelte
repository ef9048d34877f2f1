<!-- @component The frame of the inbox's detail pane. -->
<script lang="ts">
  import ArrowLeft from "@lucide/svelte/icons/arrow-left";
  import type { Snippet } from "svelte";
  import { IconButton, layout } from "../shared";

  interface Props {
    title: string;
    /** In the bar. */
    status: Snippet;
    actions?: Snippet;
    onback: () => void;
    children: Snippet;
  }

  let { title, status, actions, onback, children }: Props = $props();
</script>

<header class="bar">
  {#if layout.narrow}
    <IconButton icon={ArrowLeft} label="Back to the list" shortcut="Escape" onclick={onback} />
  {/if}
  <p role="status">{@render status()}</p>
  {@render actions?.()}
</header>
<section aria-label={title} tabindex="-1" data-page>
  <div class="column">
    <h2 dir="auto">{title}</h2>
    {@render children()}
  </div>
</section>

<style>
  header {
    border-bottom: 1px solid var(--border);
  }

  p {
    display: flex;
    flex: 1;
    align-items: center;
    gap: 6px;
    min-width: 0;
    white-space: nowrap;
  }

  section {
    flex: 1 1 0;
    overflow-y: auto;
    outline: none;
  }

  .column {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: var(--space-4);
    width: min(100%, 800px);
    margin: 0 auto;
    padding: var(--space-5) var(--space-5) 48px;
  }

  h2 {
    font-size: var(--text-title);
    font-weight: 650;
    letter-spacing: -0.02em;
    line-height: 1.3;
    overflow-wrap: anywhere;
  }
</style>
