<!-- @component The source that a playbook was installed from, and whether that has moved on. -->
<script lang="ts">
  import GitBranch from "@lucide/svelte/icons/git-branch";
  import type { InstalledPlaybook } from "../../api";
  import { Button, Notice } from "../../shared";
  import Fact from "../sharing/detail/Fact.svelte";
  import { sources } from "./sources.svelte";
  import UpdateDialog from "./UpdateDialog.svelte";

  let { id, unsaved }: { id: string; unsaved: boolean } = $props();
  let reviewing = $state.raw<InstalledPlaybook | null>(null);

  const installed = $derived(sources.all.flatMap((it) => it.playbooks).find((it) => it.id === id));
</script>

{#if installed}
  <Fact icon={GitBranch}>
    Installed from {installed.source}{#if installed.problem}. {installed.problem}{/if}
  </Fact>
  {#if installed.hasUpdate}
    <Notice tone="accent">
      Its repository has an update.
      {#if unsaved}Save or discard your changes before you review it.{/if}
      {#snippet actions()}
        <Button size="small" disabled={unsaved} onclick={() => (reviewing = installed)}>
          Review update
        </Button>
      {/snippet}
    </Notice>
  {/if}
{/if}
{#if reviewing}<UpdateDialog playbook={reviewing} onclose={() => (reviewing = null)} />{/if}
