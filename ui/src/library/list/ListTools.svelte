<!-- @component Above the rows: select all, the order, the filters, and which of those are on. -->
<script lang="ts">
  import ArrowDownWideNarrow from "@lucide/svelte/icons/arrow-down-wide-narrow";
  import ListFilter from "@lucide/svelte/icons/list-filter";
  import X from "@lucide/svelte/icons/x";
  import { Button, Checkbox, Menu, type MenuItem } from "../../shared";
  import { sharing } from "../../shared/team/sharing.svelte";
  import type { Library } from "../library.svelte";
  import { everything, only } from "../selection";
  import { CRITERIA, SORTS, type Criterion, type Sort } from "./arrange";
  import TagFilter from "./TagFilter.svelte";

  let { library }: { library: Library } = $props();
  let tools: HTMLElement;

  const { sort, criteria } = $derived(library.arrangement);
  const { trashed, query, tag } = $derived(library.filter);
  const searching = $derived(query.trim() !== "");
  const allSelected = $derived(
    library.selecting && library.selection.ids.size === library.rows.length,
  );

  const sorts: MenuItem[] = $derived(
    (Object.keys(SORTS) as Sort[]).map((it) => ({
      label: SORTS[it],
      checked: it === sort,
      exclusive: true,
      onselect: () => library.sortBy(it),
    })),
  );
  const filters = $derived(
    (Object.keys(CRITERIA) as Criterion[])
      .filter((it) => sharing.hasServer || (it !== "shared" && it !== "team"))
      .flatMap((it): MenuItem[] => [
        ...(it === "written" ? ["separator" as const] : []),
        { label: CRITERIA[it], checked: criteria.includes(it), onselect: () => toggle(it) },
      ]),
  );

  function toggle(criterion: Criterion) {
    const others = criteria.filter((it) => it !== criterion);
    return library.filterBy(criteria.includes(criterion) ? others : [...others, criterion]);
  }

  /** The button that was pressed is about to go. */
  const focusFilter = () => tools.querySelector<HTMLElement>("[data-filter]")?.focus();
</script>

<div class="tools" bind:this={tools}>
  <div class="line">
    <span class="all">
      <Checkbox
        label="Select all"
        checked={allSelected}
        disabled={library.rows.length === 0}
        onchange={(all) =>
          library.select(
            all ? everything(library.selection, library.order) : only(library.selection.current),
          )}
      />
    </span>
    {#if !trashed}
      <Menu label="Sort by" items={sorts}>
        {#snippet trigger(props)}
          {const label = $derived(searching ? "Best match" : SORTS[sort])}
          <Button
            {...props}
            variant="ghost"
            size="small"
            icon={ArrowDownWideNarrow}
            disabled={searching}
            aria-label="Sort by: {label}"
          >
            {label}
          </Button>
        {/snippet}
      </Menu>
      <Menu label="Filter" items={filters}>
        {#snippet trigger(props)}
          <Button {...props} variant="ghost" size="small" icon={ListFilter} data-filter>
            Filter
          </Button>
        {/snippet}
      </Menu>
    {/if}
  </div>
  {#if !trashed && library.tags.length > 0}
    <TagFilter tags={library.tags} chosen={tag} onchange={(tag) => library.show({ tag })} />
  {/if}
  {#if criteria.length > 0}
    <div class="line" role="group" aria-label="Filters that are on">
      {#each criteria as criterion (criterion)}
        <button
          class="chip"
          aria-label="Remove the filter {CRITERIA[criterion]}"
          onclick={() => {
            focusFilter();
            void toggle(criterion);
          }}
        >
          {CRITERIA[criterion]}<X size={12} />
        </button>
      {/each}
      <Button
        variant="ghost"
        size="small"
        onclick={() => {
          focusFilter();
          void library.filterBy([], { tag: null });
        }}
      >
        Clear filters
      </Button>
    </div>
  {/if}
</div>

<style>
  .tools {
    display: grid;
    flex: none;
    grid-template-columns: minmax(0, 1fr);
    gap: 6px;
    padding: 0 var(--space-2) 6px;
  }

  .line {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    gap: var(--space-1) 2px;
  }

  .all {
    margin-right: auto;
    padding-left: var(--space-2);
    color: var(--text-soft);
    font-size: var(--text-sm);
    font-weight: 500;
  }

  .chip {
    display: flex;
    align-items: center;
    gap: var(--space-1);
    height: 24px;
    margin-right: 2px;
    padding: 0 6px 0 var(--space-2);
    border-radius: 6px;
    background: var(--accent-soft);
    color: var(--accent-text);
    font-size: var(--text-sm);
    font-weight: 500;
  }
</style>
