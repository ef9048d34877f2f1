<!-- @component A titled part of a tab or a dialog. -->
<script lang="ts">
  import type { Snippet } from "svelte";

  interface Props {
    title: string;
    note?: string;
    aside?: Snippet;
    children: Snippet;
  }

  let { title, note, aside, children }: Props = $props();
  const id = $props.id();
</script>

<section aria-labelledby={id}>
  <div class="head">
    <div>
      <h3 {id}>{title}</h3>
      {#if note}<p class="muted">{note}</p>{/if}
    </div>
    {@render aside?.()}
  </div>
  {@render children()}
</section>

<style>
  section {
    display: flex;
    flex: none;
    flex-direction: column;
    gap: var(--space-2);
  }

  .head {
    display: flex;
    align-items: flex-end;
    justify-content: space-between;
    gap: var(--space-4);
    font-size: var(--text-sm);
  }

  h3 {
    font-size: var(--text-md);
    font-weight: 550;
  }
</style>
