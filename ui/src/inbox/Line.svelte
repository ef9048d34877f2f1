<!-- @component A row of the inbox's lists. -->
<script lang="ts">
  import Mark from "../shared/run/Mark.svelte";
  import type { State } from "../shared/run/words";

  interface Props {
    state: State;
    title: string;
    facts: string;
    unread?: boolean;
  }

  let { state, title, facts, unread = false }: Props = $props();
</script>

<Mark {state} silent />
<div class="lines">
  <div class={["title", "truncate", { unread }]} dir="auto">{title}</div>
  <div class="facts truncate">{facts}</div>
</div>
{#if unread}<span class="dot" role="img" aria-label="New"></span>{/if}

<style>
  .lines {
    flex: 1;
    min-width: 0;
    padding-left: 2px;
  }

  .title {
    font-weight: 500;
  }

  .unread {
    font-weight: 650;
  }

  .facts {
    color: var(--text-muted);
    font-size: var(--text-sm);
  }

  .dot {
    flex: none;
    width: 7px;
    height: 7px;
    border-radius: 50%;
    background: var(--accent);
  }
</style>
