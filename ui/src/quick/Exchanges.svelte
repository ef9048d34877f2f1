<!-- @component The earlier answers, each follow-up, and then `children` for the latest answer. -->
<script lang="ts">
  import type { Snippet } from "svelte";
  import type { Thread } from "../shared/turn/thread.svelte";
  import Reply from "./Reply.svelte";

  let { thread, children }: { thread: Thread; children: Snippet } = $props();

  const LINE = 40;

  const earlier = $derived(thread.turns.slice(0, -1));
  const followUps = $derived(earlier.length);
  let scroller: HTMLElement;
  let latest: HTMLElement;

  // A follow-up goes to the top, and its answer is read from there.
  $effect(() => {
    if (followUps > 0) scroller.scrollTop = latest.offsetTop;
  });

  /** Scrolls as the key would, were the focus here. */
  export function scrollBy(event: KeyboardEvent): void {
    const page = scroller.clientHeight - LINE;
    const moves: Record<string, number> = {
      ArrowUp: -LINE,
      ArrowDown: LINE,
      PageUp: -page,
      PageDown: page,
    };
    const move = moves[event.key];
    if (move === undefined) return;
    event.preventDefault();
    scroller.scrollTop += move;
  }
</script>

{#snippet asked(index: number)}
  {#if index > 0}<p class="asked" dir="auto">{thread.turns[index]?.input}</p>{/if}
{/snippet}

<!-- svelte-ignore a11y_no_noninteractive_tabindex -->
<section bind:this={scroller} tabindex="0" aria-label="Answer" aria-busy={thread.running}>
  {#each earlier as turn, index (turn.id)}
    <div>{@render asked(index)}<Reply {turn} /></div>
  {/each}
  <div bind:this={latest} class="latest">{@render asked(followUps)}{@render children()}</div>
</section>

<style>
  section {
    position: relative;
    flex: 1;
    min-height: 0;
    overflow-y: auto;
    outline: none;
    scroll-padding: var(--space-4);
  }

  div {
    display: flex;
    flex-direction: column;
    gap: var(--space-3);
    padding: var(--space-4) 18px 0;
  }

  .latest {
    min-height: 100%;
    padding-bottom: var(--space-4);
  }

  div > :global(*) {
    flex: none;
  }

  .asked {
    align-self: flex-end;
    max-width: 85%;
    padding: 6px var(--space-3);
    border-radius: var(--radius-large);
    background: var(--bg-hover);
    font-size: var(--text-lg);
    overflow-wrap: anywhere;
    white-space: pre-wrap;
  }
</style>
