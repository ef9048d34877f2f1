<script lang="ts">
  import { describeUsage, formatDuration } from "../../shared/turn/trace/usage";
  import Reasoning from "../../shared/turn/Reasoning.svelte";
  import Working from "../../shared/turn/Working.svelte";
  import CopyButton from "../../shared/markdown/CopyButton.svelte";
  import Markdown from "../../shared/markdown/Markdown.svelte";
  import { Badge, Notice } from "../../shared";
  import type { Side } from "./side.svelte";

  let { side, label }: { side: Side | undefined; label: string } = $props();

  const stopped = $derived(side?.error?.code === "cancelled");
</script>

<!-- A region that scrolls must be reachable by keyboard. -->
<!-- svelte-ignore a11y_no_noninteractive_tabindex -->
<section tabindex="0" aria-label={label} aria-busy={side?.running}>
  {#if side}
    {#each side.warnings as warning, index (index)}<Notice tone="warning">{warning}</Notice>{/each}
    <Reasoning text={side.reasoning} />
    {#if side.answer}<Markdown breaks text={side.answer} />{/if}
    {#if side.running}
      <Working text={side.notice ?? (side.answer ? "Writing" : "Thinking")} since={side.began} />
    {:else if stopped}
      <p><Badge>Stopped</Badge></p>
    {:else if side.error}
      <Notice tone={side.answer ? "warning" : "danger"}>{side.error.message}</Notice>
    {/if}
  {:else}
    <p class="empty muted">The answer appears here.</p>
  {/if}
</section>
{#if side?.result && side.answer}
  {const { model, usage } = $derived(side.result)}
  <div class="facts">
    <span class="truncate">
      {[model, formatDuration(usage.millis), describeUsage(usage)].filter(Boolean).join(" · ")}
    </span>
    <CopyButton text={side.answer} label="Copy answer" />
  </div>
{/if}

<style>
  section {
    display: flex;
    flex: 1 1 0;
    flex-direction: column;
    gap: 10px;
    padding: var(--space-4) 20px;
    overflow-y: auto;
    outline-offset: -2px;
  }

  .empty {
    margin: auto;
  }

  .facts {
    display: flex;
    align-items: center;
    justify-content: space-between;
    padding: 6px var(--space-3) 6px 20px;
    color: var(--text-muted);
    font-size: var(--text-sm);
  }
</style>
