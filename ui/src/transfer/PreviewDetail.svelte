<script lang="ts">
  import { commands, errorOf, type OnConflict, type PreviewItem } from "../api";
  import { DiffView, EmptyState, Notice, Segmented, TextField } from "../shared";
  import { revealed } from "../shared/team/diffs";
  import RiskList from "../shared/team/RiskList.svelte";
  import { CHOICES } from "../shared/transfer/outcomes";
  import { canBeName, type Choices } from "./choices.svelte";
  import Remarks from "./Remarks.svelte";

  interface Props {
    preview: string;
    item: PreviewItem;
    /** Those that are not said above the whole list. */
    warnings: string[];
    choices: Choices;
  }

  let { preview, item, warnings, choices }: Props = $props();

  const EFFECTS: Record<OnConflict, string> = {
    skip: "Yours stays as it is.",
    overwrite: "This one replaces yours. You can get yours back from its history.",
    rename: "This one is added with a number after its name.",
  };

  const index = $derived(item.index);
  const choice = $derived(choices.onConflict(item));
</script>

<Remarks item={{ ...item, warnings }} />
{#if item.description}<p class="description" dir="auto">{item.description}</p>{/if}
{#if choices.isTicked(item) !== null}
  <TextField
    label="Name"
    warning={canBeName(choices.name(item))
      ? null
      : `Type a name, or it will be called ${item.name}.`}
    bind:value={() => choices.name(item), (name) => choices.rename(item, name)}
  />
{/if}

{#if choices.conflicts(item)}
  <div class="conflict">
    <div>
      <p class="question">You have a different playbook with this name</p>
      <p class="effect muted">{EFFECTS[choice]}</p>
    </div>
    <Segmented
      label="What to do with it"
      value={choice}
      options={CHOICES}
      onchange={(choice) => choices.choose(item, choice)}
    />
  </div>
  {#if item.overwritesPublic}
    <Notice tone="warning">
      Yours is shared. If you overwrite it, your team will get the change.
    </Notice>
  {/if}
{:else if item.state === "unchanged"}
  <Notice>This is already in your library, or elsewhere in this import.</Notice>
{/if}

{#if item.state === "conflict" || item.state === "new"}
  {#await commands.reviewItem(preview, index)}
    <EmptyState loading title="Comparing" />
  {:then { diff, risks }}
    <RiskList
      {risks}
      tone="neutral"
      title="It may ask the agent to use these. Nothing runs when you import it."
    />
    <DiffView files={revealed(diff)} />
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
