<!-- @component One kind of concern: a heading that folds, and its rows. -->
<script lang="ts">
  import ChevronRight from "@lucide/svelte/icons/chevron-right";
  import type { Snippet } from "svelte";
  import { Button } from "../../shared";
  import { importer } from "../../shared/transfer/importer.svelte";
  import Paged from "../list/Paged.svelte";
  import type { Group, Item } from "./groups";

  interface Props {
    group: Group;
    row: Snippet<[Item]>;
    /** Selects its playbooks in the list, where they can be changed as one. */
    onselect: () => void;
  }

  let { group, row, onselect }: Props = $props();
  let open = $state(true);

  const { kind, title, hint, items } = $derived(group);
  const describeAll = () => importer.describe(items.map(({ playbook }) => playbook.name));
</script>

<section aria-label={title}>
  <header>
    <h2>
      <button aria-expanded={open} onclick={() => (open = !open)}>
        <ChevronRight size={13} />
        {title} <span class="muted">{items.length.toLocaleString("en")}</span>
      </button>
    </h2>
    {#if items.length > 1 && kind === "no-description"}
      <Button variant="ghost" size="small" onclick={describeAll}>Describe all…</Button>
    {:else if items.length > 1 && kind !== "twin" && kind !== "updates"}
      <Button variant="ghost" size="small" aria-label="Select all: {title}" onclick={onselect}>
        Select all
      </Button>
    {/if}
  </header>
  {#if open}
    <p class="muted">{hint}</p>
    <Paged label={title} {items} key={(item) => item.key} first={5} {row} />
  {/if}
</section>

<style>
  section {
    padding: var(--space-1) var(--space-2) var(--space-2);
    border-top: 1px solid var(--border);
  }

  header {
    position: sticky;
    top: 0;
    z-index: 1;
    display: flex;
    align-items: center;
    background: var(--bg-pane);
  }

  h2 {
    flex: 1;
  }

  h2 button {
    display: flex;
    align-items: center;
    gap: 6px;
    width: 100%;
    min-height: 30px;
    padding-left: var(--space-1);
    border-radius: var(--radius-small);
    outline-offset: -2px;
    text-align: left;
  }

  h2 span {
    font-weight: 400;
  }

  [aria-expanded="true"] > :global(svg) {
    rotate: 90deg;
  }

  p {
    padding: 0 var(--space-2) var(--space-1);
    font-size: var(--text-sm);
  }
</style>
