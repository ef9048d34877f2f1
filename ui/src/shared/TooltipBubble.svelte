<script lang="ts">
  import { Tooltip } from "bits-ui";
  import Kbd from "./Kbd.svelte";

  interface Props {
    anchor: HTMLElement;
    text: string;
    shortcut: string | undefined;
    side: "top" | "right" | "bottom";
    onclose: () => void;
  }

  let { anchor, text, shortcut, side, onclose }: Props = $props();
</script>

<Tooltip.Provider disableHoverableContent>
  <Tooltip.Root bind:open={() => true, onclose}>
    <Tooltip.Portal>
      <Tooltip.Content
        class="tooltip"
        customAnchor={anchor}
        {side}
        sideOffset={6}
        collisionPadding={8}
      >
        {text}
        {#if shortcut}<Kbd {shortcut} />{/if}
      </Tooltip.Content>
    </Tooltip.Portal>
  </Tooltip.Root>
</Tooltip.Provider>
