<script lang="ts">
  import ClipboardPaste from "@lucide/svelte/icons/clipboard-paste";
  import Download from "@lucide/svelte/icons/download";
  import FileDown from "@lucide/svelte/icons/file-down";
  import FolderDown from "@lucide/svelte/icons/folder-down";
  import FolderSync from "@lucide/svelte/icons/folder-sync";
  import GitBranch from "@lucide/svelte/icons/git-branch";
  import Globe from "@lucide/svelte/icons/globe";
  import PenLine from "@lucide/svelte/icons/pen-line";
  import Undo2 from "@lucide/svelte/icons/undo-2";
  import Upload from "@lucide/svelte/icons/upload";
  import { Button, Menu, type MenuItem } from "../../shared";
  import { exporter } from "../../shared/transfer/exporter.svelte";
  import { importer } from "../../shared/transfer/importer.svelte";
  import { linkFolder, pickFolder } from "../../shared/transfer/links";

  let { onsources }: { onsources: () => void } = $props();

  const items: MenuItem[] = $derived([
    {
      label: "Import files…",
      icon: FileDown,
      shortcut: "Mod+O",
      onselect: () => importer.pick("files"),
    },
    { label: "Import a folder…", icon: FolderDown, onselect: () => importer.pick("folder") },
    { label: "Import from a URL…", icon: Globe, onselect: () => importer.ask("url") },
    { label: "Install from a repository…", icon: GitBranch, onselect: onsources },
    {
      label: "Paste a playbook's text…",
      icon: ClipboardPaste,
      onselect: () => importer.ask("text"),
    },
    {
      label: "Undo the last import",
      icon: Undo2,
      disabled: !importer.undoable,
      onselect: () => importer.undoable && importer.undo(importer.undoable),
    },
    "separator",
    { label: "Write descriptions…", icon: PenLine, onselect: () => importer.describe(null) },
    { label: "Link a folder…", icon: FolderSync, onselect: () => pickFolder(linkFolder) },
    { label: "Export all…", icon: Upload, onselect: () => exporter.begin(null) },
  ]);
</script>

<Menu label="Import and export" align="start" {items}>
  {#snippet trigger(props)}
    <Button {...props} variant="ghost" icon={Download} aria-label="Import and export">
      Import
    </Button>
  {/snippet}
</Menu>
