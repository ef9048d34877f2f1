<script lang="ts">
  import FolderOpen from "@lucide/svelte/icons/folder-open";
  import FolderPlus from "@lucide/svelte/icons/folder-plus";
  import { commands } from "../../api";
  import { Button, inSettings, Notice, Row, Rows, Section, toasts, watch } from "../../shared";

  const folders = watch(inSettings, () => commands.listGrantedFolders(), { topics: ["settings"] });

  async function grant() {
    for (const path of await commands.pickPaths("folder")) await commands.grantFolder(path);
  }

  async function revoke(path: string) {
    await commands.revokeFolder(path);
    toasts.show("The agent will now ask before it reads that folder", {
      undo: () => commands.grantFolder(path),
    });
  }
</script>

<Section
  title="Allowed folders"
  description="The agent can read and search the folders that you add here without asking. It still asks before it changes a file."
>
  {#if folders.failure}<Notice tone="danger">{folders.failure.message}</Notice>{/if}
  <Rows>
    {#each folders.value ?? [] as path (path)}
      <Row active icon={FolderOpen} title={path}>
        {#snippet actions()}
          <Button size="small" onclick={() => toasts.attempt(() => revoke(path))}>Remove</Button>
        {/snippet}
      </Row>
    {/each}
  </Rows>
  <div>
    <Button icon={FolderPlus} onclick={() => toasts.attempt(grant)}>Allow a folder…</Button>
  </div>
</Section>
