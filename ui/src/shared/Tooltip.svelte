<script lang="ts">
  import { Tooltip } from "bits-ui";
  import type { Snippet } from "svelte";
  import Kbd from "./Kbd.svelte";

  interface Props {
    text: string;
    shortcut?: string;
    side?: "top" | "right" | "bottom";
    /** Renders the trigger, which must spread the attributes that it is given. */
    children: Snippet<[Record<string, unknown>]>;
  }

  let { text, shortcut, side = "bottom", children }: Props = $props();
</script>

<Tooltip.Provider delayDuration={500} disableHoverableContent ignoreNonKeyboardFocus>
  <Tooltip.Root>
    <Tooltip.Trigger>
      {#snippet child({ props })}{@render children(props)}{/snippet}
    </Tooltip.Trigger>
    <Tooltip.Portal>
      <Tooltip.Content class="tooltip" {side} sideOffset={6} collisionPadding={8}>
        {text}
        {#if shortcut}<Kbd {shortcut} />{/if}
      </Tooltip.Content>
    </Tooltip.Portal>
  </Tooltip.Root>
</Tooltip.Provider>
