<script lang="ts">
  import SquareTerminal from "@lucide/svelte/icons/square-terminal";
  import TriangleAlert from "@lucide/svelte/icons/triangle-alert";
  import { SvelteMap } from "svelte/reactivity";
  import type { OnConflict, Preview, PreviewItem } from "../api";
  import { Badge, Button, clip, Dialog, plural, Segmented } from "../shared";
  import Browser from "./Browser.svelte";
  import { importer } from "../shared/transfer/importer.svelte";
  import { CHOICES, sourceName, STATES, tally } from "../shared/transfer/outcomes";
  import PreviewDetail from "./PreviewDetail.svelte";

  let { preview }: { preview: Preview } = $props();

  let forAll = $state<OnConflict>("skip");
  const exceptions = new SvelteMap<number, OnConflict>();
  const choiceFor = ({ index }: PreviewItem) => exceptions.get(index) ?? forAll;

  const { sorted, summary } = $derived(tally(preview.items, (item) => item.state, STATES));
  const conflicts = $derived(sorted.filter(({ state }) => state === "conflict"));
  const choices = $derived(
    conflicts.map((item) => ({ index: item.index, choice: choiceFor(item) })),
  );
  const shared = $derived(choices.every(({ choice }) => choice === choices[0]?.choice));
  const count = $derived(
    sorted.filter(({ state }) => state === "new").length +
      choices.filter(({ choice }) => choice !== "skip").length,
  );

  function chooseForAll(choice: OnConflict) {
    forAll = choice;
    exceptions.clear();
  }
</script>

<Dialog
  title="Import playbooks"
  description={summary}
  size="large"
  onclose={() => importer.close()}
>
  <Browser
    label="Playbooks to import"
    items={sorted}
    title={(item) => item.name ?? sourceName(item.source)}
    subtitle={(item) => item.error ?? clip(item.description, 200)}
  >
    {#snippet marks(item)}
      {const { label, tone } = $derived(STATES[item.state])}
      {const choice = $derived(CHOICES.find(({ value }) => value === choiceFor(item)))}
      {#if item.warnings.length > 0}
        <TriangleAlert size={14} color="var(--warning)" role="img" aria-label="Has warnings" />
      {/if}
      {#if item.hasScripts}
        <SquareTerminal size={14} color="var(--text-muted)" role="img" aria-label="Holds scripts" />
      {/if}
      {#if item.state === "conflict" && choice && choice.value !== "skip"}
        <Badge tone="accent">{choice.label}</Badge>
      {:else}
        <Badge {tone}>{label}</Badge>
      {/if}
    {/snippet}
    {#snippet detail(item)}
      <PreviewDetail
        preview={preview.id}
        {item}
        choice={choiceFor(item)}
        onchoose={(choice) => exceptions.set(item.index, choice)}
      />
    {/snippet}
  </Browser>
  {#snippet footer()}
    <div class="aside muted">
      {#if conflicts.length > 1}
        All conflicts
        <Segmented
          label="For all conflicts"
          value={shared ? (choices[0]?.choice ?? null) : null}
          options={CHOICES}
          onchange={chooseForAll}
        />
      {:else}
        New playbooks are private.
      {/if}
    </div>
    <Button onclick={() => importer.close()}>Cancel</Button>
    <Button
      variant="primary"
      disabled={count === 0}
      onclick={() => importer.commit(preview, choices)}
    >
      {count === 0 ? "Nothing to import" : `Import ${plural(count, "playbook")}`}
    </Button>
  {/snippet}
</Dialog>

<style>
  .aside {
    display: flex;
    flex: 1;
    align-items: center;
    gap: var(--space-2);
    font-size: var(--text-sm);
  }
</style>
