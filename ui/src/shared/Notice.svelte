<script lang="ts">
  import CircleAlert from "@lucide/svelte/icons/circle-alert";
  import CircleCheck from "@lucide/svelte/icons/circle-check";
  import Info from "@lucide/svelte/icons/info";
  import TriangleAlert from "@lucide/svelte/icons/triangle-alert";
  import type { Snippet } from "svelte";
  import type { Tone } from "./types";

  interface Props {
    tone?: Tone;
    children: Snippet;
    actions?: Snippet;
  }

  let { tone = "neutral", children, actions }: Props = $props();

  const icons = {
    neutral: Info,
    accent: Info,
    success: CircleCheck,
    warning: TriangleAlert,
    danger: CircleAlert,
  };
  const Glyph = $derived(icons[tone]);
</script>

<div class="notice {tone}" role={tone === "danger" ? "alert" : "status"}>
  <span class="glyph"><Glyph size={15} /></span>
  <div class="text" dir="auto">{@render children()}</div>
  {@render actions?.()}
</div>

<style>
  .notice {
    display: flex;
    flex: none;
    align-items: flex-start;
    gap: var(--space-2);
    padding: 6px var(--space-2) 6px var(--space-3);
    border-radius: var(--radius);
    background: var(--bg-hover);
    color: var(--text-muted);
  }

  .glyph {
    display: flex;
    align-items: center;
    height: 24px;
  }

  .text {
    flex: 1;
    min-width: 0;
    padding: 2px 0;
    color: var(--text);
    overflow-wrap: anywhere;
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
