<!-- @component What the open conversation has used, and its menu. -->
<script lang="ts">
  import BookPlus from "@lucide/svelte/icons/book-plus";
  import FileArchive from "@lucide/svelte/icons/file-archive";
  import FileText from "@lucide/svelte/icons/file-text";
  import Pencil from "@lucide/svelte/icons/pencil";
  import SquarePen from "@lucide/svelte/icons/square-pen";
  import Trash from "@lucide/svelte/icons/trash";
  import type { Conversation, ConversationFormat } from "../api";
  import { IconButton, layout, Menu, toasts, type MenuItem } from "../shared";
  import { chat } from "./chat.svelte";
  import { exportConversation } from "./files";
  import RenameDialog from "./RenameDialog.svelte";
  import { describeUsage, totalOf } from "../shared/turn/trace/usage";
  import turnIntoPlaybook from "./turn-into-playbook.txt?raw";

  let { conversation, onnew }: { conversation: Conversation; onnew: () => void } = $props();

  let renaming = $state.raw<Conversation | null>(null);

  const total = $derived(describeUsage(totalOf(chat.current.turns.map(({ usage }) => usage))));

  function menu(conversation: Conversation): MenuItem[] {
    const text = turnIntoPlaybook.trim();
    const draft = () =>
      chat.current.run({ kind: "send", conversation: conversation.id, text, attachments: [] });
    const save = (format: ConversationFormat) =>
      toasts.attempt(() => exportConversation(conversation, format));
    return [
      { label: "Turn into a playbook", icon: BookPlus, onselect: () => toasts.attempt(draft) },
      { label: "Export as text (Markdown)…", icon: FileText, onselect: () => save("markdown") },
      { label: "Export with attachments…", icon: FileArchive, onselect: () => save("bundle") },
      { label: "Rename", icon: Pencil, onselect: () => (renaming = conversation) },
      "separator",
      { label: "Delete", icon: Trash, danger: true, onselect: () => chat.delete(conversation) },
    ];
  }
</script>

<span
  class="total"
  title="How much this conversation has used. A token is about three quarters of a word."
>
  {total}
</span>
{#if layout.narrow}
  <IconButton icon={SquarePen} label="New conversation" shortcut="Mod+N" onclick={onnew} />
{/if}
<Menu label="Conversation actions" items={menu(conversation)} />

{#if renaming}
  <RenameDialog conversation={renaming} onclose={() => (renaming = null)} />
{/if}

<style>
  .total {
    color: var(--text-muted);
    font-size: var(--text-sm);
    white-space: nowrap;
  }
</style>
