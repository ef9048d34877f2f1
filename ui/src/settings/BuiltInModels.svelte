<!-- @component The models that run inside the app. Pressing Download is the consent to fetch one. -->
<script lang="ts">
  import Check from "@lucide/svelte/icons/check";
  import Cpu from "@lucide/svelte/icons/cpu";
  import Download from "@lucide/svelte/icons/download";
  import FolderOpen from "@lucide/svelte/icons/folder-open";
  import { commands, errorOf, type ModelSettings } from "../api";
  import { Badge, Button, formatBytes, Notice, ProgressBar } from "../shared";
  import { builtInChoice } from "./choice";
  import { download } from "./download.svelte";
  import { models } from "./models.svelte";
  import OptionRow from "./OptionRow.svelte";

  let { settings, onsaved }: { settings: ModelSettings; onsaved?: () => void } = $props();

  let checking = $state(false);
  let folderError = $state<string | null>(null);

  const inUse = $derived(settings.choice?.provider === "built-in" ? settings.choice.model : null);
  const folder = $derived(settings.builtIn.some(({ id }) => id === inUse) ? null : inUse);
  const busy = $derived(checking || download.progress !== null);
  const error = $derived(folderError ?? download.error);

  async function use(id: string) {
    folderError = null;
    if (await download.use(id)) onsaved?.();
  }

  async function useFolder() {
    folderError = null;
    try {
      const [path] = await commands.pickPaths("folder");
      if (path === undefined) return;
      checking = true;
      await commands.testModel(builtInChoice(path), null);
      await models.save(builtInChoice(path));
      onsaved?.();
    } catch (thrown) {
      folderError = errorOf(thrown).message;
    } finally {
      checking = false;
    }
  }
</script>

<div class="built-in">
  <div>
    {#each settings.builtIn as model (model.id)}
      {const progress = $derived(download.progress?.model === model.id ? download.progress : null)}
      <OptionRow
        icon={Cpu}
        title={model.label}
        badge={model.recommended ? "Recommended" : undefined}
        text={model.note}
      >
        {#if progress}
          <Button onclick={() => download.cancel()}>Cancel</Button>
        {:else if model.downloaded && model.id === inUse}
          <Badge tone="success" icon={Check}>In use</Badge>
        {:else}
          <Button
            variant={model.recommended && inUse === null ? "primary" : "secondary"}
            icon={model.downloaded ? undefined : Download}
            disabled={busy}
            onclick={() => use(model.id)}
          >
            {model.downloaded ? "Use" : `Download ${formatBytes(model.bytes)}`}
          </Button>
        {/if}
        {#snippet below()}
          {#if progress}
            {const { done, total } = $derived(progress)}
            <div class="progress">
              <ProgressBar label="Downloading {model.label}" {done} {total} />
              <p>{total ? `${formatBytes(done)} of ${formatBytes(total)}` : "Connecting"}</p>
            </div>
          {/if}
        {/snippet}
      </OptionRow>
    {/each}
    <OptionRow
      icon={FolderOpen}
      title="A folder of your own"
      text={folder ?? "A Qwen3 or SmolLM2 model in safetensors files."}
    >
      {#if folder}<Badge tone="success" icon={Check}>In use</Badge>{/if}
      <Button busy={checking} disabled={download.progress !== null} onclick={useFolder}>
        Choose a folder
      </Button>
    </OptionRow>
  </div>

  {#if download.fallback}<Notice tone="warning">{download.fallback}</Notice>{/if}
  {#if error}<Notice tone="danger">{error}</Notice>{/if}
  <p>
    A model is downloaded once from Hugging Face, and a stopped download resumes where it was. After
    that it answers offline, on this device.
  </p>
</div>

<style>
  .built-in {
    display: flex;
    flex-direction: column;
    gap: var(--space-3);
  }

  .progress {
    display: grid;
    gap: var(--space-1);
    margin: 10px 0 0 44px;
    font-variant-numeric: tabular-nums;
  }

  p {
    color: var(--text-muted);
    font-size: var(--text-sm);
  }
</style>
