<!-- @component The frame of something that the agent asks the user to decide. -->
<script lang="ts">
  import type { Snippet } from "svelte";
  import type { Icon } from "../index";

  interface Props {
    icon: Icon;
    title: string;
    /** Whether it still needs the user. */
    waiting: boolean;
    /** At the end of the title's line. */
    aside?: Snippet;
    children?: Snippet;
    actions?: Snippet;
  }

  let { icon: Glyph, title, waiting, aside, children, actions }: Props = $props();
  const id = $props.id();
</script>

<div class={["asked", { waiting }]} role="group" aria-labelledby={id}>
  <div class="head">
    <Glyph size={15} />
    <p {id}>{title}</p>
    {@render aside?.()}
  </div>
  {#if waiting}
    <div class="content">{@render children?.()}</div>
    <div class="actions">{@render actions?.()}</div>
  {/if}
</div>

<style>
  .asked {
    border: 1px solid var(--border);
    border-radius: var(--radius-large);
    color: var(--text-soft);
    animation: appear 200ms;
  }

  .waiting {
    border-color: color-mix(in srgb, var(--accent) 45%, var(--border-strong));
    background: var(--bg-raised);
    color: var(--text);
    box-shadow: var(--shadow-small);
  }

  .head,
  .actions {
    display: flex;
    align-items: center;
    gap: var(--space-2);
    min-height: 42px;
    padding: var(--space-2) var(--space-3);
  }

  .waiting .head > :global(svg) {
    color: var(--accent-text);
  }

  p {
    flex: 1;
    font-weight: 550;
    overflow-wrap: anywhere;
  }

  .content {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: var(--space-3);
    padding: var(--space-3);
    border-block: 1px solid var(--border);
  }

  .actions {
    flex-wrap: wrap;
  }
</style>
