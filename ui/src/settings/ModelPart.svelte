<script lang="ts">
  import { Button, EmptyState, Notice } from "../shared";
  import { models } from "../shared/models/models.svelte";
  import ModelSection from "./ModelSection.svelte";

  $effect(() => void models.load());
</script>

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
