<!-- @component Says what a command can reach, and lets the user allow more or less than was asked for. -->
<script lang="ts">
  import { commands, type Leeway, type Sandboxed } from "../../api";
  import { Button, Checkbox, Notice, toasts, visible } from "../index";

  interface Props {
    sandbox: Sandboxed;
    leeway: Leeway;
    onchange: (leeway: Leeway) => void;
  }

  let { sandbox, leeway, onchange }: Props = $props();

  const { network, folders, noSandbox } = $derived(leeway);
  const offered = $derived([...new Set([...sandbox.leeway.folders, ...folders])]);

  function setFolder(folder: string, isOpen: boolean) {
    const others = folders.filter((other) => other !== folder);
    onchange({ ...leeway, folders: isOpen ? [...others, folder] : others });
  }

  async function addFolder() {
    for (const folder of await commands.pickPaths("folder")) setFolder(folder, true);
  }
</script>

{#if !sandbox.available}
  <Notice tone="warning">{sandbox.words} This can do anything that you can.</Notice>
{:else}
  <div role="group" aria-label="What it can reach">
    <p class={noSandbox ? "warning" : "muted"} aria-live="polite">
      {#if noSandbox}
        With no sandbox, it can do anything that you can.
      {:else}
        It runs in a sandbox, with {network ? "the" : "no"} network. {visible(sandbox.words)}
      {/if}
    </p>
    {#each offered as folder (folder)}
      <Checkbox
        label="Read and write {visible(folder)}"
        checked={folders.includes(folder)}
        disabled={noSandbox}
        onchange={(checked) => setFolder(folder, checked)}
      />
    {/each}
    <div class="choices">
      <Checkbox
        label="Use the network"
        checked={network}
        disabled={noSandbox}
        onchange={(checked) => onchange({ ...leeway, network: checked })}
      />
      <Checkbox
        label="No sandbox"
        checked={noSandbox}
        onchange={(checked) => onchange({ ...leeway, noSandbox: checked })}
      />
      <Button size="small" disabled={noSandbox} onclick={() => toasts.attempt(addFolder)}>
        Allow a folder…
      </Button>
    </div>
  </div>
{/if}

<style>
  [role="group"] {
    display: grid;
    gap: var(--space-1);
    font-size: var(--text-sm);
    overflow-wrap: anywhere;
  }

  .warning {
    color: var(--warning);
  }

  .choices {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    gap: var(--space-1) var(--space-4);
  }
</style>
