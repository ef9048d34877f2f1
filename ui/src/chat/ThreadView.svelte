<!-- @component One conversation: its turns, and the composer under them. -->
<script lang="ts">
  import ArrowUp from "@lucide/svelte/icons/arrow-up";
  import MessageSquareWarning from "@lucide/svelte/icons/message-square-warning";
  import Paperclip from "@lucide/svelte/icons/paperclip";
  import Square from "@lucide/svelte/icons/square";
  import { models } from "../shared/models/models.svelte";
  import { search } from "../shared/models/search.svelte";
  import SearchSuggestion from "./SearchSuggestion.svelte";
  import { EmptyState, FailureState, IconButton, navigation } from "../shared";
  import { takeDrops } from "../shared/drops.svelte";
  import { commandOf, withCommand } from "../shared/turn/command";
  import Composer from "./Composer.svelte";
  import ModelMenu from "./ModelMenu.svelte";
  import Opening from "./Opening.svelte";
  import type { Thread } from "../shared/turn/thread.svelte";

  let { thread }: { thread: Thread } = $props();

  let composer: Composer;

  const last = $derived(thread.turns.at(-1));
  // A screen reader hears the answer once, whole, instead of word by word as it streams.
  let watched = $state(false);
  $effect(() => {
    if (thread.answering) watched = true;
  });
  const announcement = $derived.by(() => {
    if (last?.approval) return `${last.approval.tool} waits for your approval`;
    return thread.answering ? (thread.notice ?? "Working") : last?.answer;
  });

  $effect(() => (thread.unsent ? search.prepare(thread.unsent) : undefined));

  // Markdown and the cards outweigh the rest of the first screen, so they load when a turn is near.
  const loadTranscript = () => import("./Transcript.svelte");
  $effect(() => {
    if (thread.unsent || thread.id !== null) void loadTranscript();
  });

  takeDrops(() => navigation.view === "chat", {
    where: "to your message",
    take: (paths) => thread.attachments.addPaths(paths).then(focus),
  });

  export function focus(): void {
    void composer.focus();
  }

  function name(playbook: string) {
    const { unsent } = thread;
    // What looks like `/owner/name` may be a path, which must not be lost.
    const path = commandOf(unsent)?.name.includes("/");
    thread.unsent = path ? `/${playbook} ${unsent}` : withCommand(unsent, playbook).text;
    focus();
  }
</script>

<div class="thread">
  {#if thread.loadError}
    <FailureState
      icon={MessageSquareWarning}
      title="This conversation could not be read"
      text={thread.loadError.message}
      onretry={() => thread.load()}
    />
  {:else if !thread.loaded}
    <EmptyState loading title="Loading the conversation" />
  {:else if last}
    {#await loadTranscript()}
      <EmptyState loading title="Loading the conversation" />
    {:then { default: Transcript }}
      <Transcript {thread} onrerun={focus} />
    {/await}
  {:else}
    <Opening onpick={name} />
  {/if}

  <div class="composer">
    <SearchSuggestion />
    <Composer
      attachments={thread.attachments}
      bind:this={composer}
      bind:value={() => thread.unsent, (text) => (thread.unsent = text)}
      label="Message"
      placeholder={last
        ? "Reply, or type / for a playbook"
        : "Ask anything, or type / for a playbook"}
      busy={thread.answering || !thread.loaded || thread.attachments.busy}
      onsubmit={() => thread.send()}
      onescape={() => thread.stop()}
    >
      {#snippet note()}
        {#if thread.notice && last?.status !== "running"}
          <span class="truncate">{thread.notice}</span>
        {/if}
      {/snippet}
      {#snippet actions()}
        {#if models.settings}<ModelMenu {thread} settings={models.settings} />{/if}
        <IconButton
          icon={Paperclip}
          label="Attach files"
          busy={thread.attachments.busy}
          onclick={() => thread.attachments.pick().then(focus)}
        />
        {#if thread.answering}
          <IconButton
            variant="secondary"
            icon={Square}
            label="Stop"
            shortcut="Esc"
            onclick={() => thread.stop().then(focus)}
          />
        {:else}
          <IconButton
            type="submit"
            variant="primary"
            icon={ArrowUp}
            label="Send"
            shortcut="Enter"
            disabled={!thread.unsent.trim() && thread.attachments.list.length === 0}
          />
        {/if}
      {/snippet}
    </Composer>
  </div>
  <p class="visually-hidden" role="status">{watched ? announcement : ""}</p>
</div>

<style>
  .thread {
    --column: 768px;
    display: flex;
    flex: 1;
    flex-direction: column;
    min-height: 0;
  }

  .composer {
    width: min(100%, var(--column));
    margin: 0 auto;
    padding: 0 var(--space-4) var(--space-4);
  }

  .composer :global(.lucide-square) {
    fill: currentColor;
    scale: 0.75;
  }
</style>
