<!-- @component A file at a step. A picture shows at once; any file can be viewed or saved. -->
<script lang="ts">
  import Download from "@lucide/svelte/icons/download";
  import Paperclip from "@lucide/svelte/icons/paperclip";
  import { commands, type RunFile } from "../../../api";
  import { Button, formatBytes, IconButton, toasts, visible, watch } from "../../index";
  import AttachmentDialog from "../../turn/AttachmentDialog.svelte";

  let { run, file }: { run: string; file: RunFile } = $props();

  const name = $derived(visible(file.name));
  const read = () => commands.showRunFile(run, file.digest);
  const loaded = watch(() => (file.mediaType ? file.digest : null), read);
  // A file from a colleague may call any text a picture.
  const picture = $derived(loaded.value?.startsWith("data:image/") ? loaded.value : null);
  let shown = $state<string | null>(null);

  async function view() {
    shown = picture ?? (await read());
    if (shown === null) toasts.show(`${name} is not text or a picture. Save it to open it.`);
  }

  async function save() {
    const path = await commands.pickSavePath(name.replaceAll(/[/\\:]/g, "-"));
    if (path === null) return;
    await commands.saveRunFile(run, file.digest, path);
    toasts.show(`Saved to ${path}`);
  }
</script>

<div class="file">
  {#if picture}<img src={picture} alt={name} />{/if}
  <div class="line">
    <Button
      size="small"
      icon={Paperclip}
      aria-label="View {name}"
      onclick={() => toasts.attempt(view)}
    >
      <span class="truncate" dir="auto">{name}</span>
    </Button>
    <span class="muted">{formatBytes(file.size)}</span>
    <IconButton
      size="small"
      icon={Download}
      label="Save {name}"
      onclick={() => toasts.attempt(save)}
    />
  </div>
</div>

{#if shown !== null}
  <AttachmentDialog
    shown={{
      ...file,
      name,
      mediaType: file.mediaType ?? "text/plain",
      kind: picture ? "image" : "text",
      data: shown,
    }}
    onclose={() => (shown = null)}
  />
{/if}

<style>
  .file {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    justify-items: start;
    gap: var(--space-1);
  }

  img {
    max-width: 100%;
    max-height: 280px;
    border: 1px solid var(--border);
    border-radius: var(--radius);
  }

  .line {
    display: flex;
    align-items: center;
    gap: var(--space-2);
    max-width: 100%;
    font-size: var(--text-sm);
    white-space: nowrap;
  }

  .truncate {
    max-width: 40ch;
  }
</style>
