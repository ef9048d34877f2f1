<script lang="ts">
  import Download from "@lucide/svelte/icons/download";
  import MessageSquareWarning from "@lucide/svelte/icons/message-square-warning";
  import MessagesSquare from "@lucide/svelte/icons/messages-square";
  import SearchX from "@lucide/svelte/icons/search-x";
  import SquarePen from "@lucide/svelte/icons/square-pen";
  import type { Conversation } from "../api";
  import {
    EmptyState,
    FailureState,
    formatAgo,
    IconButton,
    SearchField,
    Spinner,
    toasts,
    VirtualList,
  } from "../shared";
  import { chat } from "./chat.svelte";
  import { importConversations } from "./files";

  interface Props {
    /** The user wants to write in this conversation, or with null in a new one. */
    onenter: (id: string | null) => void;
  }

  const WAITS = { agent: "Answering", user: "Waiting for you" };

  let { onenter }: Props = $props();

  let search: SearchField;
  let list = $state<VirtualList<Conversation>>();
  let now = $state(Date.now());

  $effect(() => {
    const clock = setInterval(() => (now = Date.now()), 30_000);
    return () => clearInterval(clock);
  });

  export function focusSearch(): void {
    search.focus();
  }

  async function bringIn() {
    const id = await importConversations();
    if (id !== undefined) onenter(id);
  }

  function onSearchKey(event: KeyboardEvent) {
    if (event.key.startsWith("Arrow")) list?.navigate(event);
    if (event.key !== "Enter") return;
    const found = chat.conversations ?? [];
    const chosen = found.find(({ id }) => id === chat.current.id) ?? found[0];
    event.preventDefault();
    if (chosen) onenter(chosen.id);
  }

  function onListKey(event: KeyboardEvent) {
    if (!chat.conversation || !["Enter", "Delete", "Backspace"].includes(event.key)) return;
    event.preventDefault();
    if (event.key === "Enter") onenter(chat.conversation.id);
    else void chat.delete(chat.conversation);
  }
</script>

<header class="bar">
  <h1>Chat</h1>
  <IconButton
    icon={Download}
    label="Import a conversation"
    onclick={() => toasts.attempt(bringIn)}
  />
  <IconButton
    icon={SquarePen}
    label="New conversation"
    shortcut="Mod+N"
    onclick={() => onenter(null)}
  />
</header>
<div class="search">
  <SearchField
    bind:this={search}
    bind:value={() => chat.query, (query) => chat.search(query)}
    label="Search conversations"
    onkeydown={onSearchKey}
  />
</div>

{#if chat.listError}
  <FailureState
    icon={MessageSquareWarning}
    title="Conversations could not be read"
    text={chat.listError.message}
    onretry={() => chat.refresh()}
  />
{:else if !chat.conversations}
  <EmptyState loading title="Loading conversations" />
{:else if chat.conversations.length > 0}
  <VirtualList
    bind:this={list}
    label="Conversations"
    items={chat.conversations}
    key={({ id }) => id}
    rowHeight={52}
    total={chat.hasMore ? -1 : undefined}
    onend={() => chat.listMore()}
    current={chat.current.id}
    onselect={({ id }, event) => (event instanceof MouseEvent ? onenter(id) : chat.open(id))}
    onkeydown={onListKey}
  >
    {#snippet row(conversation)}
      {const waitsFor = $derived(chat.waitsFor(conversation.id))}
      <div class="lines">
        <div class="title truncate" dir="auto">{conversation.title}</div>
        <div class={["when", { asks: waitsFor === "user" }]}>
          {waitsFor ? WAITS[waitsFor] : formatAgo(conversation.updatedAt, now)}
        </div>
      </div>
      {#if waitsFor === "agent" && conversation.id !== chat.current.id}<Spinner size={14} />{/if}
    {/snippet}
  </VirtualList>
{:else if chat.query.trim()}
  <EmptyState icon={SearchX} title="Nothing found" text="No conversation has those words." />
{:else}
  <EmptyState
    icon={MessagesSquare}
    title="No conversations yet"
    text="Send a message to start one. Your conversations are listed here, and saved on this device."
  />
{/if}

<style>
  h1,
  .lines {
    flex: 1;
    min-width: 0;
  }

  .search {
    padding: 0 var(--space-3) var(--space-2);
  }

  .title {
    font-weight: 500;
  }

  .when {
    color: var(--text-muted);
    font-size: var(--text-sm);
  }

  .asks {
    color: var(--accent-text);
  }
</style>
