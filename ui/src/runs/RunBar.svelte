<!-- @component Where a run stands, and what can be done to the whole of it. -->
<script lang="ts">
  import ArrowLeft from "@lucide/svelte/icons/arrow-left";
  import BookOpen from "@lucide/svelte/icons/book-open";
  import CircleSlash from "@lucide/svelte/icons/circle-slash";
  import Copy from "@lucide/svelte/icons/copy";
  import Crosshair from "@lucide/svelte/icons/crosshair";
  import FileText from "@lucide/svelte/icons/file-text";
  import Pause from "@lucide/svelte/icons/pause";
  import Pencil from "@lucide/svelte/icons/pencil";
  import Send from "@lucide/svelte/icons/send";
  import RotateCw from "@lucide/svelte/icons/rotate-cw";
  import Trash from "@lucide/svelte/icons/trash";
  import { commands, type Run } from "../api";
  import {
    Button,
    IconButton,
    isShortcut,
    layout,
    Menu,
    navigation,
    toasts,
    type MenuItem,
  } from "../shared";
  import Mark from "../shared/run/Mark.svelte";
  import { fileNameOf } from "../shared/run/files.svelte";
  import HandOverDialog from "./HandOverDialog.svelte";
  import { isCommand } from "./keys";
  import NameDialog from "./NameDialog.svelte";
  import { runs } from "./runs.svelte";
  import { starter } from "../shared/run/starter.svelte";
  import { isOver, progressOf, stateOf } from "../shared/run/words";

  interface Props {
    run: Run | undefined;
    /** Whether it takes keys. */
    shown: boolean;
    onback: () => void;
    /** Brings the current step into view. */
    onlocate: () => void;
  }

  let { run, shown, onback, onlocate }: Props = $props();

  let dialog = $state<"name" | "hand-over" | null>(null);

  function again({ name, inputs }: Run) {
    const known = inputs.filter(({ secret }) => !secret);
    starter.open({ name, inputs: Object.fromEntries(known.map((i) => [i.name, i.value])) });
  }

  async function save(run: Run) {
    const path = await commands.pickSavePath(fileNameOf(run, ".md"));
    if (path === null) return;
    await commands.exportRun(run.id, path);
    toasts.show(`Exported to ${path}`);
  }

  async function copy({ id }: Run) {
    await commands.copyText(await commands.runTimeline(id));
    toasts.show("Copied the timeline");
  }

  function menu(run: Run): MenuItem[] {
    const item = (label: string, icon: typeof Trash, work: () => unknown, shortcut?: string) => ({
      label,
      icon,
      shortcut,
      onselect: () => toasts.attempt(work),
    });
    return [
      item(run.label ? "Rename…" : "Name this run…", Pencil, () => (dialog = "name"), "F2"),
      item("Copy the timeline", Copy, () => copy(run), "Mod+Shift+C"),
      item("Export as Markdown…", FileText, () => save(run), "Mod+E"),
      item("Hand over…", Send, () => (dialog = "hand-over"), "Mod+Shift+H"),
      item("Open the playbook", BookOpen, () => navigation.openPlaybook(run.playbook)),
      "separator",
      ...(isOver(run)
        ? []
        : [item("Cancel the run", CircleSlash, () => commands.cancelRun(run.id))]),
      { ...item("Delete", Trash, () => runs.delete(run)), danger: true },
    ];
  }

  function pause({ id }: Run) {
    void toasts.attempt(() => commands.pauseRun(id));
  }

  function onkeydown(event: KeyboardEvent) {
    if (!run || !shown || !isCommand(event)) return;
    const items = menu(run).filter((item) => item !== "separator");
    const item = items.find(({ shortcut }) => shortcut && isShortcut(event, shortcut));
    if (item) item.onselect();
    else if (isShortcut(event, "J")) onlocate();
    else if (isShortcut(event, "P") && run.status === "running") pause(run);
    else return;
    event.preventDefault();
  }
</script>

<svelte:window {onkeydown} />

<header class="bar">
  {#if layout.narrow}
    <IconButton icon={ArrowLeft} label="Back to the list" shortcut="Escape" onclick={onback} />
  {/if}
  {#if run}
    {const state = $derived(stateOf(run))}
    <p role="status">
      <Mark {state} size={14} silent />
      <span class="state">{state.label}</span>
      {#if !isOver(run)}<span class="truncate muted">{progressOf(run)}</span>{/if}
    </p>
    {#if !isOver(run)}
      <IconButton icon={Crosshair} label="Go to the current step" shortcut="J" onclick={onlocate} />
    {/if}
    {#if run.status === "running"}
      <Button icon={Pause} onclick={() => pause(run)}>Pause</Button>
    {:else if isOver(run)}
      <Button variant="ghost" icon={RotateCw} onclick={() => again(run)}>Run again</Button>
    {/if}
    <Menu label="Run actions" items={menu(run)} />
  {/if}
</header>

{#if run && dialog === "name"}
  <NameDialog {run} onclose={() => (dialog = null)} />
{:else if run && dialog === "hand-over"}
  <HandOverDialog {run} onclose={() => (dialog = null)} />
{/if}

<style>
  header {
    border-bottom: 1px solid var(--border);
  }

  p {
    display: flex;
    flex: 1;
    align-items: center;
    gap: var(--space-2);
    min-width: 0;
    padding-left: var(--space-2);
  }

  .state {
    font-weight: 550;
    white-space: nowrap;
  }
</style>
