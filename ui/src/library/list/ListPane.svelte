<script lang="ts">
  import ArrowLeft from "@lucide/svelte/icons/arrow-left";
  import ChevronRight from "@lucide/svelte/icons/chevron-right";
  import ListTodo from "@lucide/svelte/icons/list-todo";
  import Plus from "@lucide/svelte/icons/plus";
  import Trash2 from "@lucide/svelte/icons/trash-2";
  import { tick } from "svelte";
  import AttentionList from "../attention/AttentionList.svelte";
  import Proposals from "./Proposals.svelte";
  import ConfigNotice from "../overrides/ConfigNotice.svelte";
  import { Button, IconButton, layout, plural } from "../../shared";
  import { ProgressBar, SearchField, Tabs, type Option } from "../../shared";
  import type { Catalog } from "../sharing/catalog/catalog.svelte";
  import CatalogList from "../sharing/catalog/CatalogList.svelte";
  import { sharing } from "../../shared/team/sharing.svelte";
  import SyncButton from "../sharing/SyncButton.svelte";
  import SyncNotices from "../sharing/SyncNotices.svelte";
  import SourceList from "../sources/SourceList.svelte";
  import SourcePage from "../sources/SourcePage.svelte";
  import { sources } from "../sources/sources.svelte";
  import SourceTabs from "../sources/SourceTabs.svelte";
  import TransferMenu from "./TransferMenu.svelte";
  import type { Library } from "../library.svelte";
  import ActiveList from "./ActiveList.svelte";
  import SelectionActions from "./SelectionActions.svelte";

  interface Props {
    library: Library;
    catalog: Catalog;
    oncreate: () => void;
    /** The user wants to go on into the open playbook. */
    onenter: () => void;
    /** The same, to its tests. */
    ontest: () => void;
  }

  let { library, catalog, oncreate, onenter, ontest }: Props = $props();
  let search: SearchField;
  let active = $state<ActiveList>();
  let addable = $state<CatalogList>();
  let concerns = $state<AttentionList>();

  const { trashed, query } = $derived(library.filter);
  const attending = $derived(library.attention.shown);
  const list = $derived((addable ?? active)?.rows());

  const teamCount = $derived(sources.current === "team" ? catalog.count : null);
  const tally = $derived.by(() => {
    if (library.tab === "public") return teamCount === null ? "" : plural(teamCount, "playbook");
    if (!library.listed) return "";
    if (!library.narrowed) return plural(library.rows.length, "playbook");
    return `${library.rows.length.toLocaleString("en")} of ${plural(library.total, "playbook")}`;
  });
  const counted = (label: string, count: number | null) =>
    count === null ? label : `${label} (${count.toLocaleString("en")})`;
  const tabs: Option<Library["tab"]>[] = $derived([
    { value: "active", label: counted("Active", library.listed && library.rows.length) },
    { value: "public", label: counted("Team", catalog.count) },
  ]);

  export function focus(part: "search" | "rows"): void {
    ((part === "rows" && (concerns ?? list)) || search).focus();
  }

  export async function toggleAttention(): Promise<void> {
    await library.goTo(attending ? "all" : "attention");
    library.detailShown = false;
    await tick();
    focus(attending ? "search" : "rows");
  }

  function showSources(chosen: string) {
    sources.chosen = chosen;
    library.tab = "public";
    library.attention.shown = false;
  }

  function onSearchKey(event: KeyboardEvent) {
    if (concerns && (event.key === "ArrowDown" || event.key === "Enter")) {
      event.preventDefault();
      return concerns.focus();
    }
    if (event.key.startsWith("Arrow")) list?.navigate(event);
    if (event.key !== "Enter" || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    onenter();
  }
</script>

<div class="bar">
  {#if trashed}
    <IconButton icon={ArrowLeft} label="Leave the trash" onclick={() => library.goTo("all")} />
    <h1>Trash</h1>
    <Button
      size="small"
      disabled={library.rows.length === 0 || query !== ""}
      onclick={() => (library.purging = library.order)}
    >
      Empty trash
    </Button>
  {:else if attending}
    <IconButton
      icon={ArrowLeft}
      label="Back to all playbooks"
      shortcut="Mod+Shift+A"
      onclick={toggleAttention}
    />
    <h1>Needs attention</h1>
  {:else}
    <h1>Playbooks</h1>
    <TransferMenu onsources={() => showSources("add")} />
    <IconButton icon={Plus} label="New playbook" shortcut="Mod+N" onclick={oncreate} />
  {/if}
</div>

<div class={["search", { tabbed: !trashed && !attending }]}>
  <SearchField
    bind:this={search}
    label={trashed ? "Search the trash" : "Search playbooks"}
    bind:value={() => query, (query) => void library.show({ query })}
    onkeydown={onSearchKey}
  />
</div>

{#if attending}
  <AttentionList bind:this={concerns} {library} {onenter} {ontest} />
{:else if !trashed}
  <div class="tabbed-lists">
    <Tabs label="Which playbooks" bind:value={library.tab} {tabs}>
      <div class="gap"></div>
      {#if library.tab === "public"}<SourceTabs />{/if}
      {#if library.tab === "public" && sources.current !== "team"}
        {#if layout.narrow}<SourcePage source={sources.current} />{/if}
        <SourceList source={sources.current} {query} />
      {:else if library.tab === "public"}
        <CatalogList
          bind:this={addable}
          {catalog}
          {onenter}
          onopen={() => (library.detailShown = true)}
          onshowall={() => library.show({ query: "" })}
        />
      {:else}
        <ActiveList bind:this={active} {library} {oncreate} {onenter} />
      {/if}
    </Tabs>
  </div>
{:else}
  <ActiveList bind:this={active} {library} {oncreate} {onenter} />
{/if}

<Proposals />
<ConfigNotice />
<SyncNotices />

{#if layout.narrow && library.selecting && library.tab === "active"}
  <div class="selection"><SelectionActions {library} /></div>
{:else if library.total > 0 && library.tab === "active" && !trashed && !attending}
  <button class="attention" onclick={toggleAttention}>
    <ListTodo size={14} /><span>Needs attention</span><ChevronRight size={14} />
  </button>
{/if}

<div class="foot">
  {#if library.batch && library.batch.total > 1}
    {const batch = $derived(library.batch)}
    <span><ProgressBar label="Playbooks done" done={batch.done} total={batch.total} /></span>
    <Button size="small" onclick={() => (batch.cancelled = true)}>Cancel</Button>
  {:else if layout.narrow && library.selecting && library.tab === "active"}
    <span role="status">{plural(library.selection.ids.size, "playbook")} selected</span>
  {:else}
    {#if sharing.toReview.length > 0}
      <span>
        <Button size="small" onclick={() => sharing.reviewNext(library.selection.current)}>
          {sharing.toReview.length} to review
        </Button>
      </span>
    {:else if sources.waiting.length > 0}
      <span>
        <Button size="small" onclick={() => showSources(sources.firstWaiting)}>
          {plural(sources.waiting.length, "update")} to review
        </Button>
      </span>
    {:else}
      <span class="truncate" role="status">{tally}</span>
    {/if}
    {#if sharing.status && sharing.hasServer}
      <SyncButton status={sharing.status} onsynced={() => catalog.reload()} />
    {/if}
    <IconButton
      icon={Trash2}
      label="Trash"
      aria-pressed={trashed}
      onclick={() => library.goTo(trashed ? "all" : "trash")}
    />
  {/if}
</div>

<style>
  h1,
  span {
    flex: 1;
  }

  .search {
    padding: 0 var(--space-2) var(--space-2);
  }

  .search.tabbed {
    padding-bottom: 0;
  }

  .tabbed-lists {
    --gutter: var(--space-4);
    display: flex;
    flex: 1;
    flex-direction: column;
    min-height: 0;
    overflow: hidden;
  }

  .gap {
    height: var(--space-2);
  }

  .selection,
  .attention {
    flex: none;
    padding: var(--space-2) var(--space-4);
    border-top: 1px solid var(--border);
  }

  .attention {
    display: flex;
    align-items: center;
    gap: var(--space-2);
    outline-offset: -2px;
    color: var(--text-soft);
    font-weight: 500;
    text-align: start;
  }

  .attention:hover {
    background: var(--bg-hover);
  }

  .attention span {
    color: inherit;
  }

  .foot {
    display: flex;
    flex: none;
    align-items: center;
    gap: var(--space-2);
    height: var(--bar-height);
    padding: 0 var(--space-3) 0 var(--space-4);
    border-top: 1px solid var(--border);
  }

  span {
    color: var(--text-muted);
    font-size: var(--text-sm);
  }
</style>
