<!-- @component The models that run inside the app: those that we offer, and the user's own. -->
<script lang="ts">
  import Check from "@lucide/svelte/icons/check";
  import FolderOpen from "@lucide/svelte/icons/folder-open";
  import { commands, errorOf, type ModelSettings, type Pick } from "../api";
  import { Badge, Button, Notice } from "../shared";
  import BuiltInRow from "./BuiltInRow.svelte";
  import { builtInChoice } from "../shared/models/choice";
  import { download } from "../shared/models/download.svelte";
  import { models } from "../shared/models/models.svelte";
  import OptionRow from "./OptionRow.svelte";

  let { settings, onsaved }: { settings: ModelSettings; onsaved?: () => void } = $props();

  let checking = $state<Pick | null>(null);
  let ownError = $state<string | null>(null);

  const inUse = $derived(settings.choice?.provider === "built-in" ? settings.choice.model : null);
  const own = $derived(settings.builtIn.some(({ id }) => id === inUse) ? null : inUse);
  const disabled = $derived(checking !== null || download.progress !== null);
  const error = $derived(ownError ?? download.error);

  async function use(id: string) {
    ownError = null;
    if (await download.use(id)) onsaved?.();
  }

  async function useOwn(kind: Pick) {
    ownError = null;
    try {
      const [path] = await commands.pickPaths(kind);
      if (path === undefined) return;
      checking = kind;
      await commands.testModel(builtInChoice(path), null);
      await models.save(builtInChoice(path));
      onsaved?.();
    } catch (thrown) {
      ownError = errorOf(thrown).message;
    } finally {
      checking = null;
    }
  }
</script>

<div class="built-in">
  <div>
    {#each settings.builtIn as model (model.id)}
      <BuiltInRow
        {model}
        {disabled}
        badge={model.recommended ? "Recommended" : undefined}
        inUse={model.id === inUse}
        primary={model.recommended && inUse === null}
        onuse={() => use(model.id)}
      />
    {/each}
    <OptionRow
      icon={FolderOpen}
      title="A model of your own"
      text={own ??
        "A SmolLM or Qwen3 model that you have downloaded: a .gguf file, or a folder of .safetensors files."}
    >
      {#if own}<Badge tone="success" icon={Check}>In use</Badge>{/if}
      <Button busy={checking === "files"} {disabled} onclick={() => useOwn("files")}>File…</Button>
      <Button busy={checking === "folder"} {disabled} onclick={() => useOwn("folder")}>
        Folder…
      </Button>
    </OptionRow>
  </div>

  {#if error}<Notice tone="danger">{error}</Notice>{/if}
  <p>
    A model is downloaded once from Hugging Face, a public site for AI models. After that it works
    offline, on this computer. If you stop a download, you can continue it later.
  </p>
</div>

<style>
  .built-in {
    display: flex;
    flex-direction: column;
    gap: var(--space-3);
  }

  p {
    color: var(--text-muted);
    font-size: var(--text-sm);
  }
</style>
