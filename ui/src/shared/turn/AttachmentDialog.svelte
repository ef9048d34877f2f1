<script lang="ts">
  import type { Attachment } from "../../api";
  import { Dialog } from "../index";

  let { shown, onclose }: { shown: Attachment & { data: string }; onclose: () => void } = $props();
</script>

<Dialog size="large" title={shown.name} {onclose}>
  {#if shown.kind === "image"}
    <img src={shown.data} alt={shown.name} />
  {:else}
    <textarea readonly aria-label={shown.name} value={shown.data}></textarea>
  {/if}
</Dialog>

<style>
  img,
  textarea {
    flex: 1;
    width: 100%;
    height: 100%;
    min-height: 0;
    padding: var(--space-3);
    outline: none;
    background: var(--bg-sunken);
    font-family: var(--font-mono);
    font-size: var(--text-sm);
    object-fit: scale-down;
    resize: none;
  }
</style>
