<!-- @component The frame of a finder that lies over the main window. -->
<script lang="ts">
  import { Dialog } from "bits-ui";
  import type { Snippet } from "svelte";
  import { toasts } from "../index";

  let { label, onclose, children }: { label: string; onclose: () => void; children: Snippet } =
    $props();

  let chosen = false;

  /** Leaves the focus to `action`, instead of giving it back. */
  export function closeAnd(action: () => unknown): Promise<unknown> {
    chosen = true;
    onclose();
    return toasts.attempt(action);
  }
</script>

<Dialog.Root bind:open={() => true, onclose}>
  <Dialog.Portal>
    <Dialog.Overlay>
      {#snippet child({ props })}<div {...props} class="scrim"></div>{/snippet}
    </Dialog.Overlay>
    <Dialog.Content
      aria-label={label}
      preventScroll={false}
      onCloseAutoFocus={(event) => chosen && event.preventDefault()}
    >
      {#snippet child({ props })}
        <div {...props} class="palette">{@render children()}</div>
      {/snippet}
    </Dialog.Content>
  </Dialog.Portal>
</Dialog.Root>

<style>
  .scrim {
    position: fixed;
    inset: 0;
    z-index: 20;
    background: var(--scrim);
  }

  .palette {
    position: fixed;
    inset: 12vh 0 auto;
    z-index: 20;
    display: flex;
    flex-direction: column;
    width: min(680px, 100vw - 48px);
    height: min(480px, 76vh);
    margin: 0 auto;
    overflow: hidden;
    border-radius: var(--radius-large);
    outline: none;
    background: var(--bg);
    box-shadow: var(--shadow-large);
  }
</style>
