<script lang="ts">
  import PanelLeft from "@lucide/svelte/icons/panel-left";
  import { tick, untrack } from "svelte";
  import { onChanged } from "../api";
  import { IconButton, isShortcut, layout, navigation, Split, toasts } from "../shared";
  import { chat } from "./chat.svelte";
  import { commandOf, withCommand } from "../shared/turn/command";
  import ConversationList from "./ConversationList.svelte";
  import ThreadView from "./ThreadView.svelte";

  let conversationList = $state<ConversationList>();
  let threadView = $state<ThreadView>();
  let showDetail = $state(true);

  $effect(() => onChanged("library", () => chat.current.loadCards()));
  $effect(() =>
    onChanged("conversations", () => Promise.all([chat.refresh(), chat.current.load("latest")])),
  );

  $effect(() => {
    if (navigation.view !== "chat") return;
    // A purge in another view reaches into any turn.
    void untrack(() => chat.current.load());
    void tick().then(() => threadView?.focus());
  });

  $effect(() => {
    const text = navigation.textToCompose;
    if (text !== null) untrack(() => compose(text));
  });

  $effect(() => {
    const wanted = navigation.conversationToOpen;
    if (!wanted) return;
    navigation.conversationToOpen = null;
    void untrack(() => (wanted.message ? ask(wanted.message) : enter(wanted.id)));
  });

  /** Sends `text` in a new conversation. If that is refused, it waits in the composer. */
  async function ask(text: string) {
    void enter(null);
    try {
      await chat.current.run({ kind: "send", conversation: null, text, attachments: [] });
    } catch (thrown) {
      toasts.error(thrown);
      compose(text);
    }
  }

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
</script>

<svelte:window {onkeydown} />

<Split name="chat" {showDetail} initialWidth={264}>
  {#snippet list()}
    <ConversationList bind:this={conversationList} onenter={enter} />
  {/snippet}
  {#snippet detail()}
    <header class={["bar", { titled: chat.conversation }]}>
      {#if layout.narrow}<IconButton icon={PanelLeft} label="Conversations" onclick={search} />{/if}
      <p class="title truncate" dir="auto">{chat.conversation?.title}</p>
      {#if chat.conversation}
        {#await import("./ConversationActions.svelte") then { default: Actions }}
          <Actions conversation={chat.conversation} onnew={() => enter(null)} />
        {/await}
      {/if}
    </header>
    {#key chat.current}
      <ThreadView bind:this={threadView} thread={chat.current} />
    {/key}
  {/snippet}
</Split>

<style>
  .titled {
    border-bottom: 1px solid var(--border);
  }

  .title {
    flex: 1;
    font-weight: 550;
    text-align: left;
  }
</style>
