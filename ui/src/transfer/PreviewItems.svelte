<!-- @component The playbooks of a preview, to search, tick, rename and read. -->
<script lang="ts">
  import SquareTerminal from "@lucide/svelte/icons/square-terminal";
  import TriangleAlert from "@lucide/svelte/icons/triangle-alert";
  import type { PreviewItem } from "../api";
  import { Badge, Button, clip, Notice, plural, SearchField } from "../shared";
  import { CHOICES, sourceName, STATES } from "../shared/transfer/outcomes";
  import Browser from "./Browser.svelte";
  import { commonWarnings, type Choices } from "./choices.svelte";
  import PreviewDetail from "./PreviewDetail.svelte";

  let { preview, choices }: { preview: string; choices: Choices } = $props();
  let query = $state("");

  const common = $derived(commonWarnings(choices.items));
  const ownWarnings = ({ warnings }: PreviewItem) =>
    warnings.filter((warning) => common.every(([said]) => said !== warning));

  const shown = $derived.by(() => {
    const words = query.toLowerCase().split(/\s+/);
    return choices.items.filter(({ name, description, source }) => {
      const text = `${name ?? ""} ${description} ${source}`.toLowerCase();
      return words.every((word) => text.includes(word));
    });
  });
  const isAnyTicked = $derived(shown.some((item) => choices.isTicked(item)));

  /** A name that is taken needs a decision of its own. */
  function tickShown(ticked: boolean) {
    for (const item of shown) if (!ticked || !choices.conflicts(item)) choices.tick(item, ticked);
  }
</script>

<div class="items">
  {#if common.length > 0}
    <div class="common">
      <Notice tone="warning">
        {#each common as [warning, count] (warning)}
          <p><b>{plural(count, "playbook")}:</b> {warning}</p>
        {/each}
      </Notice>
    </div>
  {/if}
  <Browser
    label="Playbooks to import"
    items={shown}
    title={(item) => choices.name(item).trim() || (item.name ?? sourceName(item.source))}
    subtitle={(item) => item.error ?? clip(item.description, 200)}
    isTicked={(item) => choices.isTicked(item)}
    ontick={(item, ticked) => choices.tick(item, ticked)}
  >
    {#snippet tools()}
      {#if choices.items.length > 1}
        <div class="tools">
          <SearchField label="Search these" bind:value={query} />
          <Button variant="ghost" size="small" onclick={() => tickShown(!isAnyTicked)}>
            {isAnyTicked ? "Untick" : "Tick"}
            {query ? "these" : "all"}
          </Button>
        </div>
        {#if shown.length === 0}<p class="none muted" role="status">Nothing matches.</p>{/if}
      {/if}
    {/snippet}
    {#snippet marks(item)}
      {const conflicts = $derived(choices.conflicts(item))}
      {const { label, tone } = $derived(
        STATES[item.state === "conflict" && !conflicts ? "new" : item.state],
      )}
      {const choice = $derived(CHOICES.find(({ value }) => value === choices.onConflict(item)))}
      {#if ownWarnings(item).length > 0}
        <TriangleAlert size={14} color="var(--warning)" role="img" aria-label="Has warnings" />
      {/if}
      {#if item.hasScripts}
        <SquareTerminal
          size={14}
          color="var(--text-muted)"
          role="img"
          aria-label="Includes scripts"
        />
      {/if}
      {#if conflicts && choice && choice.value !== "skip"}
        <Badge tone="accent">{choice.label}</Badge>
      {:else}
        <Badge {tone}>{label}</Badge>
      {/if}
    {/snippet}
    {#snippet detail(item)}
      <PreviewDetail {preview} {item} warnings={ownWarnings(item)} {choices} />
    {/snippet}
  </Browser>
</div>

<style>
  .items {
    display: flex;
    flex: 1;
    flex-direction: column;
    min-width: 0;
    min-height: 0;
  }

  .common {
    flex: none;
    padding: var(--space-2) var(--space-3);
    border-bottom: 1px solid var(--border);
    font-size: var(--text-sm);
  }

  .tools {
    display: grid;
    grid-template-columns: minmax(0, 1fr) auto;
    align-items: center;
    gap: var(--space-1);
    padding: 0 var(--space-2) var(--space-2);
  }

  .none {
    padding: var(--space-3);
  }
</style>
