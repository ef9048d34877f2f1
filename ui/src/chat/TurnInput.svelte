<!-- @component What the user typed for a turn, which they can edit and send again. -->
<script lang="ts">
  import Pencil from "@lucide/svelte/icons/pencil";
  import { tick } from "svelte";
  import type { Turn } from "../api";
  import CopyButton from "../shared/markdown/CopyButton.svelte";
  import { Button, IconButton } from "../shared";
  import Attachments from "./attachments/Attachments.svelte";
  import { commandOf } from "../shared/turn/command";
  import Composer from "./Composer.svelte";
  import type { Thread } from "../shared/turn/thread.svelte";

  interface Props {
    turn: Turn;
    thread: Thread;
    /** How many turns follow this one. */
    later: number;
    onresent: () => void;
  }

  let { turn, thread, later, onresent }: Props = $props();

  let editing = $state(false);
  let text = $state("");
  let composer = $state<Composer>();
  let tools = $state<HTMLElement>();

  const named = $derived(turn.playbooks.some(({ how }) => how === "named"));
  const nameEnd = $derived(named ? (commandOf(turn.input)?.end ?? 0) : 0);

  async function edit() {
    text = turn.input;
    editing = true;
    await tick();
    await composer?.focus();
  }

  async function cancel() {
    editing = false;
    await tick();
    tools?.querySelector<HTMLElement>("button:last-of-type")?.focus();
  }

  async function resend() {
    await thread.run({ kind: "edit", turn: turn.id, text });
    editing = false;
    onresent();
  }
</script>

<Attachments attachments={turn.attachments} />
{#if editing}
  <Composer
    bind:this={composer}
    bind:value={text}
    label="Edited message"
    busy={thread.answering}
    onsubmit={resend}
    onescape={cancel}
  >
    {#snippet note()}
      {later > 0 ? "What follows is kept as an earlier version" : "Edit your message"}
    {/snippet}
    {#snippet actions()}
      <Button variant="ghost" onclick={cancel}>Cancel</Button>
      <Button type="submit" variant="primary" disabled={thread.answering || !text.trim()}>
        Resend
      </Button>
    {/snippet}
  </Composer>
{:else}
  <div class="request">
    <div bind:this={tools} class="tools">
      <CopyButton text={turn.input} label="Copy message" />
      <IconButton
        size="small"
        icon={Pencil}
        label="Edit"
        disabled={thread.answering}
        onclick={edit}
      />
    </div>
    <p class="bubble" dir="auto" hidden={!turn.input}>
      <span>{turn.input.slice(0, nameEnd)}</span>{turn.input.slice(nameEnd)}
    </p>
  </div>
{/if}

<style>
  .request {
    display: flex;
    align-items: flex-end;
    justify-content: flex-end;
    gap: 6px;
  }

  .bubble {
    min-width: 0;
    max-width: 82%;
    padding: var(--space-2) 14px;
    border-radius: 14px 14px var(--radius-small);
    background: var(--bg-hover);
    font-size: var(--text-lg);
    overflow-wrap: anywhere;
    white-space: pre-wrap;
    cursor: auto;
  }

  .bubble span {
    color: var(--accent-text);
    font-weight: 550;
  }

  .tools {
    display: flex;
    padding-bottom: 6px;
    opacity: 0;
    transition: opacity var(--quick);
  }

  .request:hover .tools,
  .tools:focus-within {
    opacity: 1;
  }
</style>
