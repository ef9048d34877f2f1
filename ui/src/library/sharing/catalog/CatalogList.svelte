<!-- @component The public playbooks that can be added. It loads pages as they come into view. -->
<script lang="ts">
  import CloudOff from "@lucide/svelte/icons/cloud-off";
  import Globe from "@lucide/svelte/icons/globe";
  import SearchX from "@lucide/svelte/icons/search-x";
  import type { Listed } from "../../../api";
  import {
    Badge,
    Button,
    EmptyState,
    FailureState,
    isShortcut,
    navigation,
    Notice,
  } from "../../../shared";
  import { clip, VirtualList } from "../../../shared";
  import { sharing } from "../../../shared/team/sharing.svelte";
  import { byline } from "../../../shared/team/byline";
  import type { Catalog } from "./catalog.svelte";

  interface Props {
    catalog: Catalog;
    /** A row was clicked. */
    onopen: () => void;
    /** The user wants to go on into the open playbook. */
    onenter: () => void;
    onshowall: () => void;
  }

  let { catalog, onopen, onenter, onshowall }: Props = $props();
  let list = $state<VirtualList<Listed>>();

  export function rows(): VirtualList<Listed> | undefined {
    return list;
  }

  function onselect({ id }: Listed, event: MouseEvent | KeyboardEvent) {
    catalog.choose(id);
    if (event instanceof MouseEvent) onopen();
  }

  function onkeydown(event: KeyboardEvent) {
    if (!isShortcut(event, "Enter")) return;
    event.preventDefault();
    onenter();
  }
</script>

{#snippet retry()}
  <Button size="small" busy={catalog.loading} onclick={() => catalog.retry()}>Try again</Button>
{/snippet}

{#if catalog.offline}
  <div class="notice" title={catalog.offline}>
    <Notice>
      You are offline. This list may be out of date.
      {#snippet actions()}
        <Button size="small" busy={catalog.loading} onclick={() => catalog.reload()}>Retry</Button>
      {/snippet}
    </Notice>
  </div>
{/if}

{#if !sharing.signedIn}
  <EmptyState
    icon={CloudOff}
    title="You are signed out"
    text="Sign in to see your team's playbooks."
  >
    <Button onclick={() => navigation.openSettings("sharing")}>Sign in…</Button>
  </EmptyState>
{:else if catalog.entries.length > 0}
  {#key catalog.listed}
    <VirtualList
      bind:this={list}
      label="Your team's playbooks"
      items={catalog.entries}
      total={catalog.total}
      key={(entry) => entry.id}
      rowHeight={72}
      current={catalog.current?.id ?? null}
      {onselect}
      {onkeydown}
      onend={() => catalog.more()}
    >
      {#snippet row(entry)}
        <div class="entry">
          <div class="top">
            <span class="name truncate" dir="auto">{entry.name}</span>
            {#if catalog.added.has(entry.id)}<Badge tone="success">Added</Badge>{/if}
          </div>
          <p class="truncate" dir="auto">{clip(entry.description, 200)}</p>
          <p class="byline truncate">{byline(entry)}</p>
        </div>
      {/snippet}
    </VirtualList>
  {/key}
  {#if catalog.failure}
    <div class="notice"><Notice tone="danger" actions={retry}>{catalog.failure}</Notice></div>
  {/if}
{:else if catalog.failure}
  <FailureState icon={CloudOff} title="Your team's playbooks did not load" text={catalog.failure}>
    {@render retry()}
  </FailureState>
{:else if catalog.listed === null}
  <EmptyState loading title="Loading your team's playbooks" />
{:else if catalog.listed}
  <EmptyState
    icon={SearchX}
    title="No shared playbook matches"
    text="The search looks in names, descriptions and owners."
  >
    <Button onclick={onshowall}>Show all</Button>
  </EmptyState>
{:else}
  <EmptyState
    icon={Globe}
    title="Nothing to add"
    text="Playbooks that others share on {sharing.host} appear here. To share one of yours, open it and choose “Share with your team…”."
  />
{/if}

<style>
  .notice {
    padding: 0 var(--space-2) var(--space-2);
    font-size: var(--text-sm);
  }

  .entry {
    flex: 1;
    min-width: 0;
  }

  .top {
    display: flex;
    align-items: center;
    justify-content: space-between;
    gap: 6px;
  }

  .name {
    font-weight: 550;
  }

  p {
    color: var(--text-soft);
    font-size: var(--text-sm);
    text-align: left;
  }

  .byline {
    color: var(--text-muted);
    font-size: var(--text-xs);
  }
</style>
