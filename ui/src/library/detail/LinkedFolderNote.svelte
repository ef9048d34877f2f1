<!-- @component The folder that a playbook is linked to, if any, and a conflict with it. -->
<script lang="ts">
  import FolderSync from "@lucide/svelte/icons/folder-sync";
  import { commands } from "../../api";
  import { Button, Dialog, DiffView, Notice, watch } from "../../shared";

  let { playbook }: { playbook: string } = $props();

  const folder = watch(() => playbook, commands.linkedFolderOf, { topics: ["library"] });
  const linked = $derived(folder.value);
  let comparing = $state(false);

  async function keep(side: "library" | "folder") {
    await commands.resolveLinkConflict(playbook, side);
    comparing = false;
  }
</script>

{#if linked}
  <div>
    <p>
      <FolderSync size={13} role="img" aria-label="Linked to" />
      <span class="truncate" dir="auto" title={linked.folder}>{linked.folder}</span>
    </p>
    {#if linked.conflict}
      <Notice tone="warning">
        {linked.problem ?? "This playbook was changed both here and in its linked folder."}
        {#snippet actions()}
          <Button size="small" onclick={() => (comparing = true)}>Compare</Button>
        {/snippet}
      </Notice>
    {:else if linked.problem}
      <Notice tone="warning">
        The linked folder may have a different version. {linked.problem}
      </Notice>
    {:else if linked.guess}
      <Notice>{linked.guess}</Notice>
    {/if}
  </div>
{/if}

{#if comparing && linked?.conflict}
  <Dialog
    title="The folder and the library differ"
    description="Lines marked − are the folder's; lines marked + are the library's. The other version stays in the history."
    size="medium"
    onclose={() => (comparing = false)}
  >
    <DiffView files={linked.conflict} />
    {#snippet footer()}
      <Button onclick={() => keep("folder")}>Keep the folder's</Button>
      <Button onclick={() => keep("library")}>Keep the library's</Button>
    {/snippet}
  </Dialog>
{/if}

<style>
  div {
    display: flex;
    flex-direction: column;
    gap: var(--space-2);
    margin-top: var(--space-1);
  }

  p {
    display: flex;
    align-items: center;
    gap: 10px;
    color: var(--text-muted);
    font-size: var(--text-sm);
  }
</style>
