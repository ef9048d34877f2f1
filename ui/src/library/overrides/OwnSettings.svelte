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

<section aria-label="Your own settings">
  {#if !playbook}
    <p>You can change these once the playbook is saved in your library.</p>
  {:else if shown.failure}
    <Notice tone="danger">
      {shown.failure.message}
      {#snippet actions()}<Button size="small" onclick={shown.load}>Try again</Button>{/snippet}
    </Notice>
  {:else if shown.value}
    {const [overrides, file] = $derived(shown.value)}
    <p>These apply at once, on this device only. The playbook itself does not change.</p>
    <Settings playbook={playbook.id} {overrides} reload={shown.load} />
    <p>
      You can always switch a playbook off, or limit where it works. A setting with a lock can be
      changed only if the author allows it, under Steps.
    </p>
    <p>To set these for many playbooks at once, use the config file <code>{file.path}</code></p>
  {/if}
</section>

<style>
  section {
    display: flex;
    flex-direction: column;
    gap: var(--space-2);
  }

  p {
    color: var(--text-muted);
    font-size: var(--text-sm);
    overflow-wrap: anywhere;
  }
</style>
