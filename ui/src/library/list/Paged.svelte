<!-- @component A list whose rows hold buttons, drawn a page at a time. -->
<script lang="ts" generics="T">
  import { tick, type Snippet } from "svelte";
  import { Button } from "../../shared";

  interface Props {
    label: string;
    items: readonly T[];
    key: (item: T) => string;
    /** How many show at first. */
    first: number;
    row: Snippet<[T]>;
  }

  let { label, items, key, first, row }: Props = $props();

  const PAGE = 100;
  let more = $state(0);
  let list: HTMLElement;

  const left = $derived(items.length - first - more);

  async function showMore() {
    const next = first + more;
    more += PAGE;
    await tick();
    list.children[next]?.querySelector("button")?.focus();
  }
</script>

<ul bind:this={list} aria-label={label}>
  {#each items.slice(0, first + more) as item (key(item))}<li>{@render row(item)}</li>{/each}
</ul>
{#if left > 0}
  <p>
    <Button variant="ghost" size="small" onclick={showMore}>
      {left > PAGE ? `Show ${PAGE} more of ${left.toLocaleString("en")}` : `Show ${left} more`}
    </Button>
  </p>
{/if}

<style>
  ul {
    padding: 0;
    list-style: none;
  }
</style>
