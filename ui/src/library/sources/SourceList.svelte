<!-- @component What is installed from the open source, or a few well-known sources to look into. -->
<script lang="ts">
  import type { Source } from "../../api";
  import { Badge, navigation } from "../../shared";
  import { sharing } from "../../shared/team/sharing.svelte";
  import { addressOf, importer } from "../../shared/transfer/importer.svelte";

  let { source, query }: { source: Source | "add"; query: string } = $props();

  const KNOWN = [
    ["anthropics/skills", "Documents, design and writing, by Anthropic"],
    ["anthropics/claude-plugins-official", "Anthropic's marketplace of plugins"],
    ["openai/skills", "Coding and work tools, by OpenAI"],
    ["obra/superpowers", "Planning, testing and debugging software"],
  ] as const;

  const look = (url: string) => importer.preview([{ kind: "repository", address: addressOf(url) }]);
  const matches = (name: string) => name.includes(query.trim().toLowerCase());
</script>

<div class="list">
  {#if source === "add"}
    {#if !sharing.hasServer}
      <button type="button" onclick={() => navigation.openSettings("sharing")}>
        <span>
          <b>Connect to a team server…</b>
          <small class="muted">Share your playbooks, and add those of your colleagues.</small>
        </span>
      </button>
    {/if}
    <p class="muted">Well-known repositories. Nothing is downloaded until you choose one.</p>
    {#each KNOWN as [url, about] (url)}
      <button type="button" onclick={() => look(url)}>
        <span><b class="truncate">{url}</b><small class="truncate muted">{about}</small></span>
      </button>
    {/each}
  {:else}
    <p class="muted">
      {source.playbooks.length > 0 ? "Installed" : "Nothing is installed from it."}
    </p>
    {#each source.playbooks.filter(({ name }) => matches(name)) as { id, name, hasUpdate } (id)}
      <button type="button" onclick={() => navigation.openPlaybook(id)}>
        <span><b class="truncate" dir="auto">{name}</b></span>
        {#if hasUpdate}<Badge tone="accent">Update</Badge>{/if}
      </button>
    {/each}
  {/if}
</div>

<style>
  .list {
    flex: 1;
    min-height: 0;
    padding: 0 var(--space-2) var(--space-2);
    overflow-y: auto;
  }

  p {
    padding: var(--space-2);
    font-size: var(--text-sm);
  }

  button {
    display: flex;
    align-items: center;
    gap: var(--space-2);
    width: 100%;
    padding: var(--space-2);
    border: 0;
    border-radius: var(--radius);
    background: none;
    text-align: start;
  }

  button:hover {
    background: var(--bg-hover);
  }

  span {
    display: grid;
    flex: 1;
    min-width: 0;
  }

  b {
    font-weight: 550;
  }

  small {
    font-size: var(--text-sm);
  }
</style>
