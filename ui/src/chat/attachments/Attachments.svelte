<!-- @component A message's attachments. Each opens, and can be removed until the message is sent. -->
<script lang="ts">
  import FileText from "@lucide/svelte/icons/file-text";
  import Image from "@lucide/svelte/icons/image";
  import X from "@lucide/svelte/icons/x";
  import { commands, type Attachment } from "../../api";
  import { formatBytes, IconButton, toasts } from "../../shared";

  interface Props {
    attachments: Attachment[];
    onremove?: (attachment: Attachment) => void;
  }

  let { attachments, onremove }: Props = $props();
  let shown = $state.raw<(Attachment & { data: string }) | null>(null);

  async function show(attachment: Attachment) {
    const data = await toasts.attempt(() => commands.attachmentData(attachment.digest));
    if (data !== undefined) shown = { ...attachment, data };
  }
</script>

{#if attachments.length > 0}
  <ul class={{ sent: !onremove }} aria-label="Attachments">
    {#each attachments as attachment, index (index)}
      {const Glyph = $derived(attachment.kind === "image" ? Image : FileText)}
      <li>
        <button type="button" onclick={() => show(attachment)}>
          <Glyph size={14} />
          <bdi class="truncate">{attachment.name}</bdi>
          <span class="muted">{formatBytes(attachment.size)}</span>
        </button>
        {#if onremove}
          <IconButton
            size="small"
            icon={X}
            label="Remove {attachment.name}"
            onclick={() => onremove(attachment)}
          />
        {/if}
      </li>
    {/each}
  </ul>
{/if}

{#if shown}
  {#await import("../../shared/turn/AttachmentDialog.svelte") then { default: AttachmentDialog }}
    <AttachmentDialog {shown} onclose={() => (shown = null)} />
  {/await}
{/if}

<style>
  ul {
    display: flex;
    flex-wrap: wrap;
    gap: 6px;
    padding: 0;
  }

  .sent {
    justify-content: flex-end;
  }

  li {
    display: flex;
    align-items: center;
    max-width: 280px;
    border: 1px solid var(--border);
    border-radius: var(--radius);
    background: var(--bg-raised);
    font-size: var(--text-sm);
  }

  li > button {
    display: flex;
    align-items: center;
    gap: 6px;
    min-width: 0;
    height: 28px;
    padding: 0 var(--space-2);
    border-radius: inherit;
    white-space: nowrap;
  }
</style>
