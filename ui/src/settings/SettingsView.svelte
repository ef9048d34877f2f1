<script lang="ts">
  import { Button, EmptyState, Notice } from "../shared";
  import SharingSection from "../sharing/settings/SharingSection.svelte";
  import LibrarySettings from "../transfer/LibrarySettings.svelte";
  import AgentSettings from "./agent/AgentSettings.svelte";
  import DesktopSection from "./DesktopSection.svelte";
  import { models } from "./models.svelte";
  import ModelSection from "./ModelSection.svelte";
  import SearchSection from "./search/SearchSection.svelte";

  $effect(() => models.watch());
</script>

<header class="bar"><h1>Settings</h1></header>
<div class="scroller">
  <div class="sections">
    {#if models.error}
      <Notice tone="danger">
        {models.error.message}
        {#snippet actions()}
          <Button size="small" onclick={() => models.load()}>Try again</Button>
        {/snippet}
      </Notice>
    {/if}
    {#if models.settings}
      <ModelSection settings={models.settings} />
    {:else if !models.error}
      <EmptyState loading title="Loading the model settings" />
    {/if}
    <SearchSection />
    <AgentSettings />
    <SharingSection />
    <DesktopSection />
    <LibrarySettings />
  </div>
</div>

<style>
  .bar {
    border-bottom: 1px solid var(--border);
  }

  .scroller {
    position: relative;
    flex: 1;
    overflow-y: auto;
  }

  .sections {
    display: flex;
    flex-direction: column;
    gap: 40px;
    max-width: 688px;
    margin: 0 auto;
    padding: var(--space-6) var(--space-5) 56px;
  }
</style>
