<script lang="ts">
  import type { HTMLButtonAttributes } from "svelte/elements";
  import Spinner from "./Spinner.svelte";
  import type { Icon } from "./types";

  interface Props extends HTMLButtonAttributes {
    variant?: "primary" | "secondary" | "ghost" | "danger";
    size?: "medium" | "small";
    icon?: Icon;
    /** Shows a spinner and ignores presses, but keeps the focus. */
    busy?: boolean;
  }

  let {
    variant = "secondary",
    size = "medium",
    icon: Glyph,
    busy = false,
    onclick,
    children,
    class: extra,
    ...rest
  }: Props = $props();
</script>

<button
  type="button"
  class={["button", variant, size, { square: !children }, extra]}
  aria-busy={busy}
  onclick={(event) => (busy ? event.preventDefault() : onclick?.(event))}
  {...rest}
>
  {#if busy}
    <Spinner size={14} />
  {:else if Glyph}
    <Glyph size={size === "small" || children ? 14 : 16} />
  {/if}
  {@render children?.()}
</button>

<style>
  .button {
    --height: var(--control-height);
    display: inline-flex;
    flex: none;
    align-items: center;
    justify-content: center;
    gap: 6px;
    height: var(--height);
    padding: 0 var(--space-3);
    border: 1px solid transparent;
    border-radius: var(--radius);
    font-weight: 500;
    white-space: nowrap;
    transition:
      background var(--quick),
      color var(--quick);
  }

  .small {
    --height: 24px;
    padding: 0 var(--space-2);
    border-radius: 6px;
    font-size: var(--text-sm);
  }

  .square {
    width: var(--height);
    padding: 0;
  }

  .primary {
    background: var(--accent);
    color: var(--on-accent);
    box-shadow: var(--shadow-small);
  }

  .primary:hover:enabled {
    background: var(--accent-hover);
  }

  .secondary,
  .danger {
    border-color: var(--border-strong);
    background: var(--bg-raised);
    color: var(--text);
    box-shadow: var(--shadow-small);
  }

  .ghost {
    color: var(--text-soft);
  }

  .secondary:hover:enabled,
  .ghost:hover:enabled,
  .ghost[aria-expanded="true"] {
    background: var(--bg-selected);
    color: var(--text);
  }

  .ghost[aria-pressed="true"] {
    background: var(--accent-soft);
    color: var(--accent-text);
  }

  .danger {
    color: var(--danger);
  }

  .danger:hover:enabled {
    background: var(--danger-soft);
  }

  .button:disabled {
    opacity: 0.45;
    box-shadow: none;
  }
</style>
