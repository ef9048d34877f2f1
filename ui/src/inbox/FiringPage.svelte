<!-- @component One run of a schedule: its result, or what it waits for. -->
<script lang="ts">
  import Archive from "@lucide/svelte/icons/archive";
  import CalendarClock from "@lucide/svelte/icons/calendar-clock";
  import Download from "@lucide/svelte/icons/download";
  import MessageSquare from "@lucide/svelte/icons/message-square";
  import RotateCw from "@lucide/svelte/icons/rotate-cw";
  import Square from "@lucide/svelte/icons/square";
  import { commands, type Firing, type InboxItem } from "../api";
  import { Button, IconButton, Menu, navigation, Notice, toasts, watch } from "../shared";
  import Charts from "../shared/charts/Charts.svelte";
  import CopyButton from "../shared/markdown/CopyButton.svelte";
  import Markdown from "../shared/markdown/Markdown.svelte";
  import Mark from "../shared/run/Mark.svelte";
  import RunCard from "../shared/run/RunCard.svelte";
  import ApprovalCard from "../shared/turn/ApprovalCard.svelte";
  import Pictures from "../shared/turn/Pictures.svelte";
  import { isUnended } from "../shared/turn/thread.svelte";
  import Sources from "../shared/turn/trace/Sources.svelte";
  import Trace from "../shared/turn/trace/Trace.svelte";
  import Working from "../shared/turn/Working.svelte";
  import { inbox } from "./inbox.svelte";
  import Page from "./Page.svelte";
  import { causeOf, formatDue, STATES } from "./states";

  let { item, firing, onback }: { item: InboxItem; firing: Firing; onback: () => void } = $props();

  const turns = watch(
    () => firing.conversation,
    (conversation) => commands.listTurns(conversation, null),
    { topics: ["conversations"] },
  );
  const turn = $derived(turns.value?.[0]);
  const { schedule, run } = $derived(firing);
  const isOpen = $derived(item.status === "waiting" || item.status === "running");

  // An answered approval takes the focus with it.
  $effect(() => {
    void turn?.approval?.id;
    if (document.activeElement === document.body)
      document.querySelector<HTMLElement>("[data-page]")?.focus();
  });

  const open = () =>
    toasts.attempt(async () => navigation.openConversation(await commands.openResult(firing.id)));
  const tryAgain = () =>
    toasts.attempt(async () => {
      const id = await commands.tryFiringAgain(firing.id);
      await inbox.refresh();
      navigation.openInbox({ item: id });
    });
  const save = () =>
    toasts.attempt(async () => {
      const path = await commands.pickSavePath(`${item.playbook.replace("/", "-")}.md`);
      if (path === null) return;
      await commands.saveResult(firing.id, path);
      toasts.show(`Saved to ${path}`);
    });
</script>

<Page title={item.title} {onback}>
  {#snippet status()}
    <Mark state={STATES[item.status]} size={14} silent />
    {STATES[item.status].label}
    <span class="muted truncate">
      {[formatDue(firing.due), causeOf(firing)].filter(Boolean).join(" · ")}
    </span>
  {/snippet}
  {#snippet actions()}
    {#if turn && isUnended(turn)}
      <Button
        variant="ghost"
        icon={Square}
        onclick={() => toasts.attempt(() => commands.stopTurn(turn.id))}
      >
        Stop
      </Button>
    {:else if turn?.answer}
      <CopyButton formatted text={turn.answer} label="Copy the result" />
    {/if}
    {#if turn}<Button icon={MessageSquare} onclick={open}>Open as a conversation</Button>{/if}
    {#if !isOpen}
      <IconButton
        icon={Archive}
        label="Clear from the inbox"
        shortcut="Delete"
        onclick={() => inbox.clear([item])}
      />
    {/if}
    <Menu
      label="More actions"
      items={[
        {
          label: "Save to a file…",
          icon: Download,
          disabled: isOpen || !turn?.answer,
          onselect: save,
        },
        {
          label: "Open its schedule",
          icon: CalendarClock,
          disabled: schedule === null,
          onselect: () => schedule && navigation.openInbox({ schedule }),
        },
      ]}
    />
  {/snippet}

  {#if firing.message}
    <Notice tone={item.status === "failed" ? "danger" : "warning"}>
      {firing.message}
      {#snippet actions()}
        {#if schedule && item.status !== "missed"}
          <Button size="small" icon={RotateCw} onclick={tryAgain}>Try again</Button>
        {/if}
      {/snippet}
    </Notice>
  {/if}
  {#if item.about.kind === "firing" && item.about.approval?.playbook}
    <Notice tone="accent">
      Choose “Always allow” if it will need this each time. Then it does not have to wait for you.
    </Notice>
  {/if}
  {#if turns.failure}
    <Notice tone="warning">{turns.failure.message}</Notice>
  {:else if run}
    <RunCard id={run} onopen={() => navigation.openRun(run)} />
  {:else if turn}
    {#if turn.model === null}
      <Notice>No model is set up, so this is the playbook's own text.</Notice>
    {:else if turn.answer || turn.trace.length > 0}
      <Trace {turn} />
    {/if}
    <Charts {turn} />
    <Pictures {turn} />
    {#if turn.answer}<Markdown breaks text={turn.answer} />{/if}
    <Sources sources={turn.sources} />
    {#if turn.approval}<ApprovalCard recurring approval={turn.approval} />{/if}
  {/if}
  {#if item.status === "running" && !run && !turn?.approval}<Working
      text="Working"
      since={Date.now()}
    />{/if}
</Page>
