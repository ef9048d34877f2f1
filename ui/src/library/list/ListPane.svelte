<script lang="ts">
  import ArrowLeft from "@lucide/svelte/icons/arrow-left";
  import Plus from "@lucide/svelte/icons/plus";
  import Trash2 from "@lucide/svelte/icons/trash-2";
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
  import { UNFILTERED, type Library } from "../library.svelte";
  import ActiveList from "./ActiveList.svelte";
  import SelectionActions from "./SelectionActions.svelte";

  interface Props {
    library: Library;
    catalog: Catalog;
    oncreate: () => void;
    /** The user wants to go on into the open playbook. */
    onenter: () => void;
  }

  let { library, catalog, oncreate, onenter }: Props = $props();
  let search: SearchField;
  let active = $state<ActiveList>();
  let addable = $state<CatalogList>();

  const { trashed, query } = $derived(library.filter);
  const list = $derived((addable ?? active)?.rows());

  const teamCount = $derived(sources.current === "team" ? catalog.count : null);
  const counted = (label: string, count: number | null) =>
    count === null ? label : `${label} (${count.toLocaleString("en")})`;
  const tabs: Option<Library["tab"]>[] = $derived([
    { value: "active", label: counted("Active", library.listed && library.rows.length) },
    { value: "public", label: counted("Add from public", catalog.count) },
  ]);

  export function focus(part: "search" | "rows"): void {
    (part === "rows" && list ? list : search).focus();
  }

  function showSources(chosen: string) {
    sources.chosen = chosen;
    library.tab = "public";
  }

  function onSearchKey(event: KeyboardEvent) {
    if (event.key.startsWith("Arrow")) list?.navigate(event);
    if (event.key !== "Enter" || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    onenter();
  }
</script>

<div class="bar">
  {#if trashed}
    <IconButton icon={ArrowLeft} label="Leave the trash" onclick={() => library.show(UNFILTERED)} />
    <h1>Trash</h1>
    <Button
      size="small"
      disabled={library.rows.length === 0 || query !== ""}
      onclick={() => (library.purging = library.order)}
    >
      Empty trash
    </Button>
  {:else}
    <h1>Playbooks</h1>
    <TransferMenu onsources={() => showSources("add")} />
    <IconButton icon={Plus} label="New playbook" shortcut="Mod+N" onclick={oncreate} />
  {/if}
</div>

<div class={["search", { tabbed: !trashed }]}>
  <SearchField
    bind:this={search}
    label={trashed ? "Search the trash" : "Search playbooks"}
    bind:value={() => query, (query) => void library.show({ query })}
    onkeydown={onSearchKey}
  />
</div>

{#if !trashed}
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

<div class="foot">
  {#if library.batch && library.batch.total > 1}
    {const batch = $derived(library.batch)}
    <span><ProgressBar label="Playbooks done" done={batch.done} total={batch.total} /></span>
    <Button size="small" onclick={() => (batch.cancelled = true)}>Cancel</Button>
  {:else if layout.narrow && library.selection.ids.size > 1 && library.tab === "active"}
    <span>{library.selection.ids.size} selected</span>
    <SelectionActions {library} />
  {:else}
    {const count = $derived(
      library.tab === "active" ? library.listed && library.rows.length : teamCount,
    )}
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
      <span class="truncate" role="status">{count === null ? "" : plural(count, "playbook")}</span>
    {/if}
    {#if sharing.status && sharing.hasServer}
      <SyncButton status={sharing.status} onsynced={() => catalog.reload()} />
    {/if}
    <IconButton
      icon={Trash2}
      label="Trash"
      aria-pressed={trashed}
      onclick={() => library.show({ ...UNFILTERED, trashed: !trashed })}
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
