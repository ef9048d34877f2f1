<script lang="ts">
  import type { Snippet } from "svelte";
  import type { Icon, Tone } from "./types";

  interface Props {
    tone?: Tone;
    icon?: Icon;
    children: Snippet;
  }

  let { tone = "neutral", icon: Glyph, children }: Props = $props();
</script>

<span class="badge {tone}">
  {#if Glyph}<Glyph size={11} />{/if}
  {@render children()}
</span>

<style>
  .badge {
    display: inline-flex;
    flex: none;
    align-items: center;
    gap: var(--space-1);
    padding: 0 6px;
    border-radius: 5px;
    font-size: var(--text-xs);
    font-weight: 500;
    line-height: 18px;
    white-space: nowrap;
  }

  .neutral {
    box-shadow: inset 0 0 0 1px var(--border-strong);
    color: var(--text-soft);
  }

  .accent {
    background: var(--accent-soft);
    color: var(--accent-text);
  }

  .success {
    background: var(--success-soft);
    color: var(--success);
  }

  .warning {
    background: var(--warning-soft);
    color: var(--warning);
  }

  .danger {
    background: var(--danger-soft);
    color: var(--danger);
  }
</style>
