<!-- @component The files that became no playbook, by the reason. -->
<script lang="ts">
  import type { PassedOver } from "../api";
  import { plural } from "../shared";
  import Browser from "./Browser.svelte";

  let { groups }: { groups: PassedOver[] } = $props();

  const kind = ({ reason }: PassedOver) => reason.split(/[,.]/)[0] ?? reason;
</script>

<Browser
  label="What was left out"
  items={groups}
  title={kind}
  subtitle={({ count }) => plural(count, "file")}
>
  {#snippet detail({ reason, count, sources })}
    <p>{reason}</p>
    <ul>
      {#each sources as source, index (index)}<li><code dir="auto">{source}</code></li>{/each}
    </ul>
    {#if count > sources.length}<p class="muted">And {count - sources.length} more.</p>{/if}
  {/snippet}
</Browser>

<style>
  ul {
    display: grid;
    gap: var(--space-1);
    margin: 0;
    padding: 0;
    color: var(--text-soft);
    list-style: none;
  }
</style>
