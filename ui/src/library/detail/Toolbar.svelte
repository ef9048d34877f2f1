<script lang="ts">
  import ArrowLeft from "@lucide/svelte/icons/arrow-left";
  import Copy from "@lucide/svelte/icons/copy";
  import MessageSquare from "@lucide/svelte/icons/message-square";
  import Pencil from "@lucide/svelte/icons/pencil";
  import Pin from "@lucide/svelte/icons/pin";
  import Upload from "@lucide/svelte/icons/upload";
  import { commands } from "../../api";
  import {
    Badge,
    Button,
    formatAgo,
    IconButton,
    layout,
    Menu,
    navigation,
    Switch,
  } from "../../shared";
  import { exporter } from "../../transfer/exporter.svelte";
  import { duplicate } from "../actions";
  import type { Editor } from "../editor.svelte";
  import type { Library } from "../library.svelte";

  interface Props {
    library: Library;
    editor: Editor;
    onback: () => void;
    onrename: () => void;
  }

  let { library, editor, onback, onrename }: Props = $props();

  const { playbook } = $derived(editor);
  const status = $derived.by(() => {
    if (!playbook) return "New playbook";
    if (playbook.trashedAt !== null) return `Deleted ${formatAgo(playbook.trashedAt)}`;
    return `Updated ${formatAgo(playbook.updatedAt)}`;
  });
</script>

<div class="bar">
  {#if layout.narrow}
    <IconButton icon={ArrowLeft} label="Back to the list" shortcut="Escape" onclick={onback} />
  {/if}
  <span class="status truncate">{status}</span>
  {#if playbook && !editor.trashed}
    {const { id, name, enabled, pinned, invocation } = $derived(playbook)}
    {#if playbook.visibility === "public"}
      <Badge tone="accent">Public</Badge>
      <Button variant="ghost" onclick={() => commands.setVisibility(id, "private")}>
        Make private
      </Button>
    {/if}
    <Switch
      label="Enabled"
      bind:checked={() => enabled, (enabled) => void commands.setEnabled(id, enabled)}
    />
    <span class="rule"></span>
    <Button
      variant="ghost"
      icon={MessageSquare}
      disabled={!enabled || invocation === "automatic" || invocation === "neither"}
      onclick={() => navigation.compose(`/${name} `)}
    >
      Use in chat
    </Button>
    <IconButton
      icon={Pin}
      label="Pin"
      aria-pressed={pinned}
      onclick={() => commands.setPinned(id, !pinned)}
    />
    <Menu
      label="More actions"
      items={[
        { label: "Rename", icon: Pencil, shortcut: "F2", onselect: onrename },
        {
          label: "Duplicate",
          icon: Copy,
          shortcut: "Mod+D",
          onselect: () => duplicate(library, id),
        },
        { label: "Export…", icon: Upload, onselect: () => exporter.begin([{ id, name }]) },
      ]}
    />
  {/if}
</div>

<style>
  .status {
    flex: 1;
    padding-left: var(--space-2);
    color: var(--text-muted);
    font-size: var(--text-sm);
  }

  .rule {
    height: 16px;
    margin: 0 var(--space-1) 0 var(--space-3);
    border-left: 1px solid var(--border-strong);
  }
</style>
