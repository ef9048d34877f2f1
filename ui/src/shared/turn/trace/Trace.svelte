<!-- @component What a turn did and used, folded into one line. -->
<script lang="ts">
  import type { Turn } from "../../../api";
  import { Notice, plural } from "../../index";
  import Call from "./Call.svelte";
  import Disclosure from "../../Disclosure.svelte";
  import { describeTokens, describeUsage, formatDuration } from "./usage";

  let { turn }: { turn: Turn } = $props();

  const { trace, usage } = $derived(turn);
  const count = (state: string) => trace.filter((entry) => entry.state === state).length;
  const summary = $derived(
    [
      trace.length > 0 && plural(trace.length, "tool call"),
      ...["failed", "denied"].map((state) => count(state) > 0 && `${count(state)} ${state}`),
      usage.millis > 0 && formatDuration(usage.millis),
      describeUsage(usage),
    ]
      .filter(Boolean)
      .join(" · "),
  );
</script>

{#if summary}
  <div class="trace">
    <Disclosure>
      {#snippet line()}<span class="visually-hidden">What the agent did: </span>{summary}{/snippet}
      {#each turn.playbooks as { name }, index (index)}<p>Loaded {name}</p>{/each}
      {#each trace as entry (entry.id)}<Call turn={turn.id} {entry} />{/each}
      <p>{describeTokens(usage)}, with {turn.model}</p>
    </Disclosure>
  </div>
{/if}
{#each trace.filter(({ state }) => state === "unknown") as entry (entry.id)}
  <Notice tone="warning">
    The outcome of {entry.tool} is unknown: it was interrupted, and may already have taken effect. It
    will not be repeated without asking you.
  </Notice>
{/each}

<style>
  .trace {
    margin: -4px 0;
  }

  p {
    padding: var(--space-1) 0;
    color: var(--text-muted);
    font-size: var(--text-sm);
  }
</style>
