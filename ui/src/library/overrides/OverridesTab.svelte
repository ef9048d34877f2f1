<!-- @component What is in force for a playbook, where each value came from, and the user's own layer. -->
<script lang="ts">
  import { commands, type Playbook } from "../../api";
  import { Button, Notice, watch } from "../../shared";
  import Settings from "./Settings.svelte";

  /** Null for one that is not saved yet, or in the trash. */
  let { playbook }: { playbook: Playbook | null } = $props();

  const shown = watch(
    () => playbook?.id ?? null,
    (id) => Promise.all([commands.overrides(id), commands.configFile()]),
    { topics: ["library"] },
  );
</script>

<!-- A region that scrolls must be reachable by keyboard. -->
<!-- svelte-ignore a11y_no_noninteractive_tabindex -->
<section tabindex="0" aria-label="Overrides">
  {#if !playbook}
    <p>A playbook can be overridden once it is in the library.</p>
  {:else if shown.failure}
    <Notice tone="danger">
      {shown.failure.message}
      {#snippet actions()}<Button size="small" onclick={shown.load}>Try again</Button>{/snippet}
    </Notice>
  {:else if shown.value}
    {const [overrides, file] = $derived(shown.value)}
    <Settings playbook={playbook.id} {overrides} reload={shown.load} />
    <p>
      Your values stay on this device and leave the playbook's files as they are. They go on top of
      the author's, the config file's and the server admin's. Any of these may switch it off or rule
      out a surface. The rest is locked unless <code>editable</code> in playbook.yaml lists it.
    </p>
    <p>The config file is <code>{file.path}</code></p>
  {/if}
</section>

<style>
  section {
    display: flex;
    flex: 1 1 0;
    flex-direction: column;
    gap: var(--space-3);
    padding: var(--space-2) var(--gutter) var(--space-5);
    overflow-y: auto;
    outline-offset: -2px;
  }

  p {
    color: var(--text-muted);
    font-size: var(--text-sm);
    overflow-wrap: anywhere;
  }

  p:first-child {
    padding-top: var(--space-3);
  }
</style>
