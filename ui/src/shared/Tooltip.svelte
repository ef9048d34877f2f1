<script lang="ts">
  import type { Snippet } from "svelte";

  interface Props {
    text: string;
    shortcut?: string;
    side?: "top" | "right" | "bottom";
    /** Renders the trigger, which must spread the attributes that it is given. */
    children: Snippet<[Record<string, unknown>]>;
  }

  let { text, shortcut, side = "bottom", children }: Props = $props();

  const DELAY_MS = 500;

  let anchor = $state<HTMLElement | null>(null);
  let timer: ReturnType<typeof setTimeout> | undefined;

  function hide() {
    clearTimeout(timer);
    anchor = null;
  }

  type On<E extends Event> = E & { currentTarget: HTMLElement };

  // The library's own trigger would need the whole tooltip loaded and mounted for every button.
  const trigger = {
    onpointerenter({ currentTarget, pointerType }: On<PointerEvent>) {
      clearTimeout(timer);
      if (pointerType !== "touch") timer = setTimeout(() => (anchor = currentTarget), DELAY_MS);
    },
    onfocus({ currentTarget }: On<FocusEvent>) {
      if (currentTarget.matches(":focus-visible")) anchor = currentTarget;
    },
    onpointerleave: hide,
    onpointerdown: hide,
    onkeydown: hide,
    // Removing the focused trigger blurs it in mid-render, when no state may change.
    onblur: () => queueMicrotask(hide),
  };

  $effect(() => () => clearTimeout(timer));
</script>

{@render children(trigger)}

{#if anchor}
  {#await import("./TooltipBubble.svelte") then { default: Bubble }}
    <Bubble {anchor} {text} {shortcut} {side} onclose={hide} />
  {/await}
{/if}
