<!-- @component One stored picture, which opens larger. -->
<script lang="ts">
  import { untrack } from "svelte";
  import { commands, errorOf, type Attachment } from "../../api";

  let { picture }: { picture: Attachment } = $props();

  const loading = untrack(() => commands.attachmentData(picture.digest));
  let open = $state(false);
</script>

{#await loading then data}
  <button type="button" onclick={() => (open = true)}><img src={data} alt={picture.name} /></button>
  {#if open}
    {#await import("./AttachmentDialog.svelte") then { default: AttachmentDialog }}
      <AttachmentDialog shown={{ ...picture, data }} onclose={() => (open = false)} />
    {/await}
  {/if}
{:catch thrown}
  <p class="muted">{picture.name}: {errorOf(thrown).message}</p>
{/await}

<style>
  button {
    max-width: 100%;
    overflow: hidden;
    border: 1px solid var(--border);
    border-radius: var(--radius);
    cursor: zoom-in;
  }

  img {
    display: block;
    max-width: 100%;
    max-height: 320px;
  }
</style>
