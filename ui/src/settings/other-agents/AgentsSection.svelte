<script lang="ts">
  import FolderPlus from "@lucide/svelte/icons/folder-plus";
  import Plug from "@lucide/svelte/icons/plug";
  import { commands, type McpSnippet } from "../../api";
  import { Button, inSettings, Notice, Rows, Section, watch } from "../../shared";
  import { pickFolder } from "../../shared/transfer/links";
  import { agents } from "../../shared/agents.svelte";
  import Consents from "./Consents.svelte";
  import MirrorDialog from "./MirrorDialog.svelte";
  import MirrorRow from "./MirrorRow.svelte";
  import SnippetDialog from "./SnippetDialog.svelte";

  const found = watch(inSettings, () => commands.otherAgents());
  const failure = $derived(found.failure?.message ?? agents.failure);

  const installed = $derived(found.value?.installed ?? []);
  const projects = $derived(
    agents.mirrors.filter((mirror) => !installed.some(({ path }) => path === mirror.path)),
  );
  const mirrorAt = (path: string) => agents.mirrors.find((mirror) => mirror.path === path);

  let choosing = $state.raw<{ path: string; picked?: boolean } | null>(null);
  let connecting = $state.raw<{ title: string; snippets: McpSnippet[] } | null>(null);
</script>

<Section
  title="Other agents"
  description="Use your playbooks in other AI agents, such as Claude Code. Switch one on to keep an up-to-date copy (a mirror) in its folder. Or connect it with MCP, a standard way for AI apps to work together, so that it searches your library directly."
>
  {#if failure}<Notice tone="danger">{failure}</Notice>{/if}
  {#if found.value}
    {const { snippet } = $derived(found.value)}
    <Rows>
      {#each installed as agent (agent.path)}
        <MirrorRow
          title={agent.title}
          path={agent.path}
          mirror={mirrorAt(agent.path)}
          onchoose={() => (choosing = { path: agent.path })}
          onconnect={() => (connecting = agent)}
        />
      {/each}
      {#each projects as mirror (mirror.id)}
        <MirrorRow path={mirror.path} {mirror} onchoose={() => (choosing = mirror)} />
      {/each}
    </Rows>
    <div>
      <Button
        icon={FolderPlus}
        onclick={() => pickFolder((path) => void (choosing = { path, picked: true }))}
      >
        Keep a copy in a folder…
      </Button>
      <Button
        icon={Plug}
        onclick={() => (connecting = { title: "another agent", snippets: [snippet] })}
      >
        Connect another agent…
      </Button>
    </div>
    <Consents />
  {/if}
</Section>

{#if choosing}
  <MirrorDialog
    folder={choosing.path}
    picked={choosing.picked ?? false}
    mirror={mirrorAt(choosing.path)}
    onclose={() => (choosing = null)}
  />
{/if}
{#if connecting}
  <SnippetDialog
    title={connecting.title}
    snippets={connecting.snippets}
    hasCommand={found.value?.hasCommand ?? true}
    onclose={() => (connecting = null)}
  />
{/if}

<style>
  div {
    display: flex;
    flex-wrap: wrap;
    gap: var(--space-2);
  }
</style>
