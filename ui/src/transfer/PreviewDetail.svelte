<script lang="ts">
  import { commands, errorOf, type OnConflict, type PreviewItem } from "../api";
  import { DiffView, EmptyState, Notice, Segmented } from "../shared";
  import { CHOICES } from "../shared/transfer/outcomes";
  import Remarks from "./Remarks.svelte";

  interface Props {
    preview: string;
    item: PreviewItem;
    choice: OnConflict;
    onchoose: (choice: OnConflict) => void;
  }

  let { preview, item, choice, onchoose }: Props = $props();

  const EFFECTS: Record<OnConflict, string> = {
    skip: "Yours stays as it is.",
    overwrite: "This becomes a new revision; yours stays in the history.",
    rename: "This one is added under a numbered name.",
  };

  const index = $derived(item.index);
</script>

<Remarks {item} />
{#if item.description}<p class="description" dir="auto">{item.description}</p>{/if}
{#if item.hasScripts}
  <Notice>It holds scripts. Importing runs none of them.</Notice>
{/if}

{#if item.state === "conflict"}
  <div class="conflict">
    <div>
      <p class="question">You have a different playbook with this name</p>
      <p class="effect muted">{EFFECTS[choice]}</p>
    </div>
    <Segmented label="For this conflict" value={choice} options={CHOICES} onchange={onchoose} />
  </div>
  {#if item.overwritesPublic}
    <Notice tone="warning">
      Yours is public. If you overwrite it, others will get the change.
    </Notice>
  {/if}
{:else if item.state === "unchanged"}
  <Notice>Exactly this is already in your library, or elsewhere in this import.</Notice>
{/if}

{#if item.state === "conflict" || item.state === "new"}
  {#await commands.previewDiff(preview, index)}
    <EmptyState loading title="Comparing" />
  {:then files}
    <DiffView {files} />
  {:catch thrown}
    <Notice tone="danger">{errorOf(thrown).message}</Notice>
  {/await}
{/if}

<style>
  .description {
    color: var(--text-soft);
  }

  .conflict {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    gap: var(--space-2);
    padding: var(--space-3);
    border: 1px solid var(--border);
    border-radius: var(--radius);
  }

  .conflict > div {
    flex: 1 1 300px;
  }

  .question {
    font-weight: 500;
  }

  .effect {
    font-size: var(--text-sm);
  }
</style>
