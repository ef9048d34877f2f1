<script lang="ts">
  import Folder from "@lucide/svelte/icons/folder";
  import FolderPlus from "@lucide/svelte/icons/folder-plus";
  import FolderSync from "@lucide/svelte/icons/folder-sync";
  import { commands, type Link } from "../../api";
  import {
    Button,
    inSettings,
    navigation,
    Notice,
    plural,
    Row,
    Rows,
    Section,
    toasts,
    watch,
  } from "../../shared";
  import { linkFolder, pickFolder } from "../../shared/transfer/links";

  const MOST_NOTES = 5;

  const links = watch(inSettings, () => commands.listLinks(), { topics: ["library"] });
  const suggestions = watch(inSettings, () => commands.suggestLinks(), { topics: ["library"] });
  const failure = $derived(links.failure?.message ?? suggestions.failure?.message);
  let linking = $state<string | null>(null);

  async function link(path: string) {
    linking = path;
    await toasts.attempt(() => linkFolder(path));
    await Promise.all([links.load(), suggestions.load()]);
    linking = null;
  }

  async function unlink({ id, path }: Link) {
    await commands.unlinkFolder(id);
    toasts.show("Unlinked. Your playbooks and the folder are both kept.", {
      undo: () => link(path),
    });
  }
</script>

<Section
  title="Linked folders"
  description="Link a folder of playbooks to edit them in other apps too. A change in the folder shows up here, and a change here is saved to the folder."
>
  {#if failure}<Notice tone="danger">{failure}</Notice>{/if}
  <Rows>
    {#each links.value ?? [] as each (each.id)}
      <Row active icon={FolderSync} title={each.path} note={plural(each.playbooks, "playbook")}>
        {#snippet actions()}
          <Button size="small" onclick={() => unlink(each)}>Unlink</Button>
        {/snippet}
        {#if each.problem}<Notice tone="warning">{each.problem}</Notice>{/if}
        {#each each.issues as issue (issue)}
          {const { playbook } = $derived(issue)}
          <Notice tone={issue.conflict ? "warning" : "danger"}>
            <code>{issue.folder}</code>
            <p>{issue.message}</p>
            {#snippet actions()}
              {#if playbook !== null}
                <Button size="small" onclick={() => navigation.openPlaybook(playbook)}>Open</Button>
              {/if}
            {/snippet}
          </Notice>
        {/each}
        {#if each.notes.length > 0}
          <Notice>
            {#each each.notes.slice(0, MOST_NOTES) as { folder, message }, index (index)}
              <p><code>{folder.split(/[\\/]/).at(-1)}</code>: {message}</p>
            {/each}
            {#if each.notes.length > MOST_NOTES}
              <p>
                And {each.notes.length - MOST_NOTES} more. Open a playbook's Files tab to see what was
                left out.
              </p>
            {/if}
          </Notice>
        {/if}
      </Row>
    {/each}
    {#each suggestions.value ?? [] as path (path)}
      <Row icon={Folder} title={path} note="Found on this device">
        {#snippet actions()}
          <Button size="small" busy={linking === path} onclick={() => link(path)}>Link</Button>
        {/snippet}
      </Row>
    {/each}
  </Rows>
  <div>
    <Button
      icon={FolderPlus}
      busy={linking !== null && !suggestions.value?.includes(linking)}
      onclick={() => pickFolder(link)}
    >
      Link a folder…
    </Button>
  </div>
</Section>
