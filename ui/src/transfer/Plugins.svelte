<!-- @component A marketplace's plugins. One is fetched only when it is chosen. -->
<script lang="ts">
  import type { Plugin } from "../api";
  import { Button, Notice, SearchField } from "../shared";
  import { importer } from "../shared/transfer/importer.svelte";
  import Browser from "./Browser.svelte";

  let { plugins }: { plugins: Plugin[] } = $props();
  let query = $state("");

  const shown = $derived(
    plugins.filter(({ name, description }) =>
      `${name} ${description}`.toLowerCase().includes(query.trim().toLowerCase()),
    ),
  );
</script>

<Browser
  label="Plugins"
  items={shown}
  title={({ name }) => name}
  subtitle={({ description }) => description}
>
  {#snippet tools()}
    <div class="tools"><SearchField label="Search the plugins" bind:value={query} /></div>
  {/snippet}
  {#snippet detail({ name, description, isElsewhere, problem })}
    <p dir="auto">{description}</p>
    {#if problem}
      <Notice tone="warning">{problem}</Notice>
    {:else}
      {#if isElsewhere}<p class="muted">
          This plugin is stored at another address. It is downloaded when you open it.
        </p>{/if}
      <div><Button onclick={() => importer.openPlugin(name)}>See its playbooks</Button></div>
    {/if}
  {/snippet}
</Browser>

<style>
  .tools {
    padding: 0 var(--space-2) var(--space-2);
  }
</style>
