<!-- @component A diff that is still being loaded, in a pane that scrolls. -->
<script lang="ts">
  import { errorOf, type FileDiff } from "../api";
  import DiffView from "./DiffView.svelte";
  import EmptyState from "./EmptyState.svelte";
  import FailureState from "./FailureState.svelte";

  let { files }: { files: Promise<FileDiff[]> } = $props();
</script>

{#await files}
  <EmptyState loading title="Comparing" />
{:then files}
  <!-- A region that scrolls must be reachable by keyboard. -->
  <!-- svelte-ignore a11y_no_noninteractive_tabindex -->
  <section tabindex="0" aria-label="Changes"><DiffView {files} /></section>
{:catch thrown}
  {const text = $derived(errorOf(thrown).message)}
  <FailureState title="The changes cannot be shown" {text} />
{/await}

<style>
  section {
    flex: 1 1 0;
    padding: var(--space-2) var(--space-4) var(--space-4);
    overflow-y: auto;
    outline-offset: -2px;
  }
</style>
