<script lang="ts">
  import Check from "@lucide/svelte/icons/check";
  import ClipboardCopy from "@lucide/svelte/icons/clipboard-copy";
  import { untrack } from "svelte";
  import type { ModelSettings } from "../api";
  import { Badge, Button, Notice, Section, Segmented, type Option } from "../shared";
  import BuiltInModels from "./BuiltInModels.svelte";
  import { download } from "../shared/models/download.svelte";
  import { models } from "../shared/models/models.svelte";
  import OptionRow from "./OptionRow.svelte";
  import SavedModels from "./SavedModels.svelte";
  import ServerForm from "./ServerForm.svelte";

  let { settings }: { settings: ModelSettings } = $props();

  type Kind = "server" | "built-in" | "none";
  const KINDS: Option<Kind>[] = [
    { value: "server", label: "API or server" },
    { value: "built-in", label: "Built-in" },
    { value: "none", label: "No model" },
  ];

  let kind = $state<Kind>(
    untrack(() =>
      settings.choice?.provider === "built-in" || download.summary ? "built-in" : "server",
    ),
  );
</script>

<Section
  title="Model"
  description={models.name
    ? "The default model answers, unless you choose another in a conversation's message box."
    : "No model is set up. The model is the AI that reads your playbooks and answers."}
>
  {#if settings.overridden}
    <Notice>The app was started with PLAYBOOK_ variables, which set the default model.</Notice>
  {/if}
  <SavedModels {settings} />
  {#if settings.saved.length > 0}<h3>Add or change a model</h3>{/if}
  <div class="kinds">
    <Segmented label="Kind of model" value={kind} options={KINDS} onchange={(to) => (kind = to)} />
  </div>
  <!-- Hidden, not removed, so that a look at the other kinds loses nothing typed. -->
  <div hidden={kind !== "server"}><ServerForm {settings} /></div>
  <div hidden={kind !== "built-in"}><BuiltInModels {settings} /></div>
  <div hidden={kind !== "none"}>
    <OptionRow
      icon={ClipboardCopy}
      title="Copy and paste"
      text="Chat finds the playbook and fills in your details. You paste it into any assistant."
    >
      {#if settings.choice}
        <Button onclick={() => models.save(null)}>Use no model</Button>
      {:else}
        <Badge tone="success" icon={Check}>In use</Badge>
      {/if}
    </OptionRow>
  </div>
</Section>

<style>
  h3 {
    margin-top: var(--space-2);
  }

  .kinds {
    display: flex;
  }
</style>
