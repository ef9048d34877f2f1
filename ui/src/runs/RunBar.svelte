<!-- @component Where a run stands, and what can be done to the whole of it. -->
<script lang="ts">
  import ArrowLeft from "@lucide/svelte/icons/arrow-left";
  import BookOpen from "@lucide/svelte/icons/book-open";
  import CircleSlash from "@lucide/svelte/icons/circle-slash";
  import FileText from "@lucide/svelte/icons/file-text";
  import Pause from "@lucide/svelte/icons/pause";
  import RotateCw from "@lucide/svelte/icons/rotate-cw";
  import Trash from "@lucide/svelte/icons/trash";
  import { commands, type Run } from "../api";
  import { Button, IconButton, layout, Menu, navigation, toasts, type MenuItem } from "../shared";
  import Mark from "../shared/run/Mark.svelte";
  import { runs } from "./runs.svelte";
  import { starter } from "../shared/run/starter.svelte";
  import { isOver, progressOf, stateOf } from "../shared/run/words";

  let { run, onback }: { run: Run | undefined; onback: () => void } = $props();

  function again({ name, inputs }: Run) {
    starter.open({ name, inputs: Object.fromEntries(inputs.map((i) => [i.name, i.value])) });
  }

  async function save({ id, name }: Run) {
    const path = await commands.pickSavePath(`${name.replace("/", "-")}-run.md`);
    if (path === null) return;
    await commands.exportRun(id, path);
    toasts.show(`Exported to ${path}`);
  }

  function menu(run: Run): MenuItem[] {
    const item = (label: string, icon: typeof Trash, work: () => unknown) => ({
      label,
      icon,
      onselect: () => toasts.attempt(work),
    });
    return [
      item("Open the playbook", BookOpen, () => navigation.openPlaybook(run.playbook)),
      item("Export as Markdown…", FileText, () => save(run)),
      "separator",
      ...(isOver(run)
        ? []
        : [item("Cancel the run", CircleSlash, () => commands.cancelRun(run.id))]),
      { ...item("Delete", Trash, () => runs.delete(run)), danger: true },
    ];
  }
</script>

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
    {#if run.status === "running"}
      <Button icon={Pause} onclick={() => toasts.attempt(() => commands.pauseRun(run.id))}>
        Pause
      </Button>
    {:else if isOver(run)}
      <Button variant="ghost" icon={RotateCw} onclick={() => again(run)}>Run again</Button>
    {/if}
    <Menu label="Run actions" items={menu(run)} />
  {/if}
</header>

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
