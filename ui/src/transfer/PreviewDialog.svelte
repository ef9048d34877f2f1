<script lang="ts">
  import { commands, type OnConflict, type Preview } from "../api";
  import {
    Button,
    Checkbox,
    Dialog,
    navigation,
    plural,
    Segmented,
    Tabs,
    type Option,
  } from "../shared";
  import { importer } from "../shared/transfer/importer.svelte";
  import { CHOICES, STATES, tally } from "../shared/transfer/outcomes";
  import { Choices } from "./choices.svelte";
  import PassedOver from "./PassedOver.svelte";
  import Plugins from "./Plugins.svelte";
  import PreviewItems from "./PreviewItems.svelte";

  let { preview }: { preview: Preview } = $props();

  type Tab = "items" | "plugins" | "passed";

  const { sorted, summary } = $derived(tally(preview.items, (item) => item.state, STATES));
  const choices = $derived(new Choices(sorted));
  const ticked = $derived(choices.ticked);
  const conflicts = $derived(sorted.filter((item) => choices.conflicts(item)));
  const forAll = $derived.by(() => {
    const [first = null, ...others] = conflicts.map((item) => choices.onConflict(item));
    return others.every((choice) => choice === first) ? first : null;
  });
  const undescribed = $derived(ticked.filter((item) => !item.hasOwnDescription).length);
  let describe = $state(false);

  const tabs = $derived.by(() => {
    const passed = preview.passedOver.reduce((sum, { count }) => sum + count, 0);
    const all: [Tab, string, number][] = [
      ["items", "Playbooks", sorted.length],
      ["plugins", "Plugins", preview.plugins.length],
      ["passed", "Left out", passed],
    ];
    return all
      .filter(([, , count]) => count > 0)
      .map(([value, label, count]): Option<Tab> => ({ value, label, note: String(count) }));
  });
  let tab = $derived<Tab>(tabs[0]?.value ?? "items");

  /** Whoever imports a single playbook wants to see it next. */
  async function commit() {
    const earlier = importer.undoable;
    await importer.commit(preview, choices.all, describe && undescribed > 0);
    const { undoable } = importer;
    if (!undoable || undoable === earlier) return;
    const [only, ...others] = undoable.items.filter(({ status }) => status !== "skipped");
    if (!only?.name || others.length > 0) return;
    const found = await commands.listPlaybooks({ query: only.name, tag: null, trashed: false });
    const own = found.find(({ name, owner }) => name === only.name && owner === null);
    if (own && navigation.view === "library") navigation.openPlaybook(own.id);
  }

  function chooseForAll(choice: OnConflict) {
    for (const item of conflicts) choices.choose(item, choice);
  }
</script>

{#snippet panel()}
  {#if tab === "items"}
    <PreviewItems preview={preview.id} {choices} />
  {:else if tab === "plugins"}
    <Plugins plugins={preview.plugins} />
  {:else}
    <PassedOver groups={preview.passedOver} />
  {/if}
{/snippet}

<Dialog
  title="Import playbooks"
  description={summary || "Choose a plugin to see its playbooks"}
  size="large"
  onclose={() => importer.close()}
>
  {#if tabs.length > 1}
    <div class="tabbed">
      <Tabs label="What was found" bind:value={tab} {tabs}>{@render panel()}</Tabs>
    </div>
  {:else}
    {@render panel()}
  {/if}
  {#snippet footer()}
    <div class="aside muted">
      {#if conflicts.length > 1}
        All conflicts <Segmented
          label="For all conflicts"
          value={forAll}
          options={CHOICES}
          onchange={chooseForAll}
        />
      {:else if undescribed === 0}
        Only you can see new playbooks.
      {/if}
      {#if undescribed > 0}
        <Checkbox
          label="Then write {plural(undescribed, 'missing description')}"
          checked={describe}
          onchange={(checked) => (describe = checked)}
        />
      {/if}
    </div>
    <Button onclick={() => importer.close()}>Cancel</Button>
    <Button variant="primary" disabled={ticked.length === 0} onclick={commit}>
      {ticked.length === 0 ? "Nothing to import" : `Import ${plural(ticked.length, "playbook")}`}
    </Button>
  {/snippet}
</Dialog>

<style>
  .tabbed {
    --gutter: 20px;
    display: flex;
    flex: 1;
    flex-direction: column;
    min-width: 0;
    min-height: 0;
  }

  .aside {
    display: flex;
    flex: 1;
    flex-wrap: wrap;
    align-items: center;
    gap: var(--space-2);
    font-size: var(--text-sm);
  }
</style>
