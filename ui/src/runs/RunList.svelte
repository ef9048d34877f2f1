<script lang="ts">
  import FolderOpen from "@lucide/svelte/icons/folder-open";
  import ListChecks from "@lucide/svelte/icons/list-checks";
  import Plus from "@lucide/svelte/icons/plus";
  import SearchX from "@lucide/svelte/icons/search-x";
  import { commands, type RunSummary } from "../api";
  import {
    Button,
    EmptyState,
    FailureState,
    formatAgo,
    IconButton,
    isShortcut,
    layout,
    SearchField,
    Select,
    toasts,
    VirtualList,
    watch,
  } from "../shared";
  import { isFree } from "./keys";
  import Mark from "../shared/run/Mark.svelte";
  import { runFiles } from "../shared/run/files.svelte";
  import { runs } from "./runs.svelte";
  import { isOver, nameOf, progressOf, stateOf } from "../shared/run/words";

  let { onenter, onnew }: { onenter: (id: string) => void; onnew: () => void } = $props();

  const STANDINGS = {
    any: { label: "Any state", holds: () => true },
    waiting: { label: "Waiting for you", holds: (run: RunSummary) => run.needsYou },
    open: { label: "Under way", holds: (run: RunSummary) => !isOver(run) },
    ended: { label: "Ended", holds: (run: RunSummary) => run.status === "ended" },
    failed: { label: "With a failure", holds: (run: RunSummary) => run.stepsFailed > 0 },
    "rolled-back": { label: "Rolled back", holds: (run: RunSummary) => run.rolledBack },
    cancelled: { label: "Cancelled", holds: (run: RunSummary) => run.status === "cancelled" },
  };

  let search = $state<SearchField>();
  let list = $state<VirtualList<RunSummary>>();
  let query = $state("");
  let now = $state(Date.now());

  let standing = $state<keyof typeof STANDINGS>("any");
  let playbook = $state("all");

  const searched = watch(() => query.trim() || null, commands.searchRuns, {
    delay: 120,
    topics: ["runs"],
  });
  const playbooks = $derived(
    (runs.list ?? [])
      .filter((run, at, all) => all.findIndex((other) => other.playbook === run.playbook) === at)
      .map((run) => ({ value: run.playbook, label: run.title }))
      .sort((a, b) => a.label.localeCompare(b.label)),
  );
  const found = $derived.by(() => {
    const words = query.toLowerCase().split(/\s+/);
    // What the list shows matches at once; notes and outputs follow.
    const matches = (run: RunSummary) => {
      const text = `${nameOf(run)} ${run.name} ${stateOf(run).label}`.toLowerCase();
      return words.every((word) => text.includes(word)) || searched.value?.includes(run.id);
    };
    return (runs.list ?? []).filter(
      (run) =>
        STANDINGS[standing].holds(run) && ["all", run.playbook].includes(playbook) && matches(run),
    );
  });
  const headings = $derived.by(() => {
    const firstOver = found.findIndex(isOver);
    if (firstOver === 0) return [];
    return [
      { before: 0, label: "Under way" },
      ...(firstOver > 0 ? [{ before: firstOver, label: "Earlier" }] : []),
    ];
  });
  const current = $derived(found.find(({ id }) => id === runs.selected));

  $effect(() => {
    const clock = setInterval(() => (now = Date.now()), 30_000);
    return () => clearInterval(clock);
  });

  export function focus(): void {
    list?.focus();
  }

  async function openFile() {
    runFiles.open((await toasts.attempt(() => commands.pickPaths("files"))) ?? []);
  }

  function onSearchKey(event: KeyboardEvent) {
    if (event.key.startsWith("Arrow")) list?.navigate(event);
    const chosen = current ?? found[0];
    if (event.key === "Enter" && chosen) onenter(chosen.id);
  }

  function onListKey(event: KeyboardEvent) {
    const run = current;
    if (!run || !["Enter", "Delete", "Backspace"].includes(event.key)) return;
    event.preventDefault();
    if (event.key === "Enter") onenter(run.id);
    else void toasts.attempt(() => runs.delete(run));
  }

  function onkeydown(event: KeyboardEvent) {
    if (!isFree(event) || !isShortcut(event, "Mod+F")) return;
    event.preventDefault();
    search?.focus();
  }
</script>

<svelte:window {onkeydown} />

<header class="bar">
  <h1>Runs</h1>
  <IconButton icon={FolderOpen} label="Open a run's file…" shortcut="Mod+O" onclick={openFile} />
  <IconButton icon={Plus} label="New run" shortcut="Mod+N" onclick={onnew} />
</header>

{#if runs.failure}
  <FailureState title="Runs could not be read" text={runs.failure} onretry={runs.refresh} />
{:else if !runs.list}
  <EmptyState loading title="Loading runs" />
{:else if runs.list.length === 0}
  <EmptyState icon={ListChecks} title="No runs yet" text="Their records stay on this device.">
    {#if layout.narrow}<Button variant="primary" onclick={onnew}>Run a playbook…</Button>{/if}
  </EmptyState>
{:else}
  <div class="search">
    <SearchField
      bind:this={search}
      bind:value={query}
      label="Search runs"
      onkeydown={onSearchKey}
    />
    <Select
      hideLabel
      label="Filter by state"
      options={Object.entries(STANDINGS).map(([value, { label }]) => ({
        value: value as keyof typeof STANDINGS,
        label,
      }))}
      bind:value={standing}
    />
    <Select
      hideLabel
      label="Filter by playbook"
      placeholder="Choose"
      options={[{ value: "all", label: "Any playbook" }, ...playbooks]}
      bind:value={playbook}
    />
  </div>
  {#if found.length === 0}
    <EmptyState
      icon={SearchX}
      title="Nothing found"
      text="No run matches. Try other words, or change the filters."
    />
  {:else}
    <VirtualList
      bind:this={list}
      label="Runs"
      items={found}
      key={({ id }) => id}
      rowHeight={52}
      {headings}
      current={runs.selected}
      onselect={({ id }, event) =>
        event instanceof MouseEvent ? onenter(id) : (runs.selected = id)}
      onkeydown={onListKey}
    >
      {#snippet row(run)}
        {const state = $derived(stateOf(run))}
        <Mark {state} silent />
        <div class="lines">
          <div class="title truncate" dir="auto">{nameOf(run)}</div>
          <div class="facts truncate">
            <span class={{ needed: run.needsYou }}>{state.label}</span>
            · {isOver(run) ? formatAgo(run.endedAt ?? run.startedAt, now) : progressOf(run)}
          </div>
        </div>
      {/snippet}
    </VirtualList>
  {/if}
{/if}

<style>
  h1,
  .lines {
    flex: 1;
    min-width: 0;
  }

  .search > :global(:first-child) {
    grid-column: 1 / -1;
  }

  .search {
    display: grid;
    grid-template-columns: repeat(2, minmax(0, 1fr));
    gap: 6px;
    padding: 0 var(--space-3) var(--space-2);
  }

  .lines {
    padding-left: 2px;
  }

  .title {
    font-weight: 500;
  }

  .facts {
    color: var(--text-muted);
    font-size: var(--text-sm);
  }

  .needed {
    color: var(--accent-text);
    font-weight: 500;
  }
</style>
