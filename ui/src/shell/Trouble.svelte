<!-- @component Says what is failing in the background, for as long as it does. -->
<script lang="ts">
  import { commands } from "../api";
  import { afterFirstPaint, Live, Notice } from "../shared";

  const failing = new Live(true, () => commands.failingServices(), { topics: ["settings"] });

  afterFirstPaint(() => failing.follow());
</script>

{#each failing.value ?? [] as { message } (message)}
  <div><Notice tone="warning">{message}</Notice></div>
{/each}

<style>
  div {
    padding: var(--space-2);
    border-bottom: 1px solid var(--border);
  }
</style>
