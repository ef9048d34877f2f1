<script lang="ts">
  import PanelLeft from "@lucide/svelte/icons/panel-left";
  import Pencil from "@lucide/svelte/icons/pencil";
  import SquarePen from "@lucide/svelte/icons/square-pen";
  import Trash from "@lucide/svelte/icons/trash";
  import { tick, untrack } from "svelte";
  import { onChanged, type Conversation } from "../api";
  import { models } from "../settings/models.svelte";
  import {
    IconButton,
    isShortcut,
    layout,
    Menu,
    navigation,
    Split,
    type MenuItem,
  } from "../shared";
  import { Chat } from "./chat.svelte";
  import { commandOf, withCommand } from "./command";
  import ConversationList from "./ConversationList.svelte";
  import RenameDialog from "./RenameDialog.svelte";
  import ThreadView from "./ThreadView.svelte";

  const chat = new Chat();
  let conversationList = $state<ConversationList>();
  let threadView = $state<ThreadView>();
  let showDetail = $state(true);
  let renaming = $state.raw<Conversation | null>(null);

  $effect(() => models.watch());
  $effect(() => void chat.refresh());
  $effect(() =>
    onChanged("conversations", () => Promise.all([chat.refresh(), chat.current.load()])),
  );

  $effect(() => {
    if (navigation.view === "chat") void tick().then(() => threadView?.focus());
  });

  $effect(() => {
    const text = navigation.textToCompose;
    if (text !== null) untrack(() => compose(text));
  });

  /** Starts a new conversation with `text`, ahead of whatever was waiting there unsent. */
  function compose(text: string) {
    navigation.textToCompose = null;
    void enter(null);
    const { unsent } = chat.current;
    const command = commandOf(text);
    chat.current.unsent =
      command && unsent ? withCommand(unsent, command.name).text : text + unsent;
  }

  async function enter(id: string | null) {
    chat.open(id);
    showDetail = true;
    await tick();
    threadView?.focus();
  }

  async function search() {
    showDetail = !layout.narrow;
    await tick();
    conversationList?.focusSearch();
  }

  function onkeydown(event: KeyboardEvent) {
    if (navigation.view !== "chat" || document.querySelector("[role=dialog]")) return;
    if (isShortcut(event, "Mod+N")) void enter(null);
    else if (isShortcut(event, "Mod+F")) void search();
    else return;
    event.preventDefault();
  }

  function menu(conversation: Conversation): MenuItem[] {
    return [
      { label: "Rename", icon: Pencil, onselect: () => (renaming = conversation) },
      "separator",
      { label: "Delete", icon: Trash, danger: true, onselect: () => chat.delete(conversation) },
    ];
  }
</script>

<svelte:window {onkeydown} />

<Split name="chat" {showDetail} initialWidth={264}>
  {#snippet list()}
    <ConversationList bind:this={conversationList} {chat} onenter={enter} />
  {/snippet}
  {#snippet detail()}
    <header class={["bar", { titled: chat.conversation }]}>
      {#if layout.narrow}<IconButton icon={PanelLeft} label="Conversations" onclick={search} />{/if}
      <p class="title truncate"><bdi>{chat.conversation?.title}</bdi></p>
      {#if chat.conversation}
        {#if layout.narrow}
          <IconButton
            icon={SquarePen}
            label="New conversation"
            shortcut="Mod+N"
            onclick={() => enter(null)}
          />
        {/if}
        <Menu label="Conversation actions" items={menu(chat.conversation)} />
      {/if}
    </header>
    {#key chat.current}
      <ThreadView bind:this={threadView} thread={chat.current} />
    {/key}
  {/snippet}
</Split>

{#if renaming}
  <RenameDialog conversation={renaming} onclose={() => (renaming = null)} />
{/if}

<style>
  .titled {
    border-bottom: 1px solid var(--border);
  }

  .title {
    flex: 1;
    font-weight: 550;
  }
</style>
