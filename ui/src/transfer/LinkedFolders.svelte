<script lang="ts">
  import Folder from "@lucide/svelte/icons/folder";
  import FolderPlus from "@lucide/svelte/icons/folder-plus";
  import FolderSync from "@lucide/svelte/icons/folder-sync";
  import { commands, errorOf, onChanged, type Link } from "../api";
  import { Button, coalesced, navigation, Notice, plural, Section, toasts } from "../shared";
  import { linkFolder, pickFolder } from "./links";

  let links = $state.raw<Link[]>([]);
  let suggestions = $state.raw<string[]>([]);
  let failure = $state<string | null>(null);
  let linking = $state<string | null>(null);

  const load = coalesced(async () => {
    try {
      [links, suggestions] = await Promise.all([commands.listLinks(), commands.suggestLinks()]);
      failure = null;
    } catch (thrown) {
      failure = errorOf(thrown).message;
    }
  });

  $effect(() => {
    if (navigation.view !== "settings") return;
    void load();
    return onChanged("library", load);
  });

  async function link(path: string) {
    linking = path;
    await toasts.attempt(() => linkFolder(path));
    await load();
    linking = null;
  }

  async function unlink({ id, path }: Link) {
    await commands.unlinkFolder(id);
    toasts.show("Unlinked. The playbooks and the folder stay.", { undo: () => link(path) });
  }
</script>

<Section
  title="Linked folders"
  description="Keep a folder of packs, such as a git checkout, in step with the library. Edits travel both ways."
>
  {#if failure}<Notice tone="danger">{failure}</Notice>{/if}
  {#if links.length + suggestions.length > 0}
    <ul>
      {#each links as each (each.id)}
        <li>
          <div class="folder">
            <FolderSync size={16} color="var(--accent-text)" />
            <div>
              <p class="path" dir="auto">{each.path}</p>
              <p class="note">{plural(each.playbooks, "playbook")}</p>
            </div>
            <Button size="small" onclick={() => unlink(each)}>Unlink</Button>
          </div>
          {#if each.problem || each.issues.length > 0}
            <div class="issues">
              {#if each.problem}<Notice tone="warning">{each.problem}</Notice>{/if}
              {#each each.issues as issue (issue)}
                {const { playbook } = $derived(issue)}
                <Notice tone={issue.conflict ? "warning" : "danger"}>
                  <code>{issue.folder}</code>
                  <p>{issue.message}</p>
                  {#snippet actions()}
                    {#if playbook !== null}
                      <Button size="small" onclick={() => navigation.openPlaybook(playbook)}>
                        Open
                      </Button>
                    {/if}
                  {/snippet}
                </Notice>
              {/each}
            </div>
          {/if}
        </li>
      {/each}
      {#each suggestions as path (path)}
        <li class="folder">
          <Folder size={16} color="var(--text-muted)" />
          <div>
            <p class="path" dir="auto">{path}</p>
            <p class="note">Found on this device</p>
          </div>
          <Button size="small" busy={linking === path} onclick={() => link(path)}>Link</Button>
        </li>
      {/each}
    </ul>
  {/if}
  <div>
    <Button
      icon={FolderPlus}
      busy={linking !== null && !suggestions.includes(linking)}
      onclick={() => pickFolder(link)}
    >
      Link a folder…
    </Button>
  </div>
</Section>

<style>
  ul {
    padding: 0;
    border: 1px solid var(--border);
    border-radius: 9px;
    list-style: none;
  }

  li + li {
    border-top: 1px solid var(--border);
  }

  .folder {
    display: flex;
    align-items: center;
    gap: var(--space-3);
    padding: 10px var(--space-3);
  }

  .folder div {
    flex: 1;
  }

  .path {
    font-weight: 500;
    overflow-wrap: anywhere;
  }

  .note {
    color: var(--text-muted);
    font-size: var(--text-sm);
  }

  .issues {
    display: grid;
    gap: var(--space-2);
    max-height: 260px;
    padding: 0 var(--space-3) var(--space-3);
    overflow-y: auto;
  }
</style>
