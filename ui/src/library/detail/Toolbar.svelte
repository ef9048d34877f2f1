<script lang="ts">
  import ArrowLeft from "@lucide/svelte/icons/arrow-left";
  import CalendarClock from "@lucide/svelte/icons/calendar-clock";
  import Copy from "@lucide/svelte/icons/copy";
  import MessageSquare from "@lucide/svelte/icons/message-square";
  import Pencil from "@lucide/svelte/icons/pencil";
  import Pin from "@lucide/svelte/icons/pin";
  import Upload from "@lucide/svelte/icons/upload";
  import { commands } from "../../api";
  import RunButton from "./RunButton.svelte";
  import { Button, formatAgo, IconButton, layout, Menu, navigation, Switch } from "../../shared";
  import ShareMenu from "../sharing/detail/ShareMenu.svelte";
  import { schedules } from "../../shared/schedule/schedules.svelte";
  import { exporter } from "../../shared/transfer/exporter.svelte";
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
    if (playbook.owner !== null) return `Added from ${playbook.owner} · Read-only`;
    return `Updated ${formatAgo(playbook.updatedAt)}`;
  });
</script>

<div class="bar">
  {#if layout.narrow}
    <IconButton icon={ArrowLeft} label="Back to the list" shortcut="Escape" onclick={onback} />
  {/if}
  <span class="status truncate">{status}</span>
  {#if playbook && !editor.trashed}
    {const { id, name, callName, enabled, pinned, invocation } = $derived(playbook)}
    {const runsByName = $derived(
      enabled && !playbook.withdrawn && invocation !== "automatic" && invocation !== "neither",
    )}
    {#if !editor.added}<ShareMenu {playbook} unsaved={editor.dirty} />{/if}
    <Switch
      label="Enabled"
      disabled={playbook.offBy !== null && playbook.offBy !== "user"}
      bind:checked={() => enabled, (enabled) => void commands.setEnabled(id, enabled)}
    />
    <span class="rule"></span>
    <RunButton {playbook} />
    <Button
      variant="ghost"
      icon={MessageSquare}
      disabled={!runsByName}
      onclick={() => navigation.compose(`/${callName} `)}
    >
      Use in chat
    </Button>
    <IconButton
      icon={CalendarClock}
      label="Schedule…"
      disabled={!runsByName}
      onclick={() => (schedules.wanted = { name: callName })}
    />
    <IconButton
      icon={Pin}
      label="Pin"
      aria-pressed={pinned}
      onclick={() => commands.setPinned(id, !pinned)}
    />
    <Menu
      label="More actions"
      items={[
        {
          label: "Rename",
          icon: Pencil,
          shortcut: "F2",
          disabled: editor.added,
          onselect: onrename,
        },
        {
          label: editor.added ? "Make my own copy" : "Duplicate",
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
    padding-inline: var(--space-2);
    color: var(--text-muted);
    font-size: var(--text-sm);
  }

  .rule {
    height: 16px;
    margin: 0 var(--space-1) 0 var(--space-3);
    border-left: 1px solid var(--border-strong);
  }
</style>
