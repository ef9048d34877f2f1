<!-- @component The models that a conversation can choose among. -->
<script lang="ts">
  import Cpu from "@lucide/svelte/icons/cpu";
  import Trash2 from "@lucide/svelte/icons/trash-2";
  import type { ModelChoice, ModelSettings } from "../api";
  import { Badge, Button, IconButton, Row, Rows, toasts } from "../shared";
  import { modelName, sameModel, sameServer, serverName } from "../shared/models/choice";
  import { models } from "../shared/models/models.svelte";

  let { settings }: { settings: ModelSettings } = $props();

  async function remove(model: ModelChoice, name: string) {
    const hadKey = settings.keyed.includes(model.baseUrl);
    const isLast = settings.saved.filter((other) => sameServer(other, model)).length === 1;
    await models.forget(model);
    toasts.show(`Removed ${name}${hadKey && isLast ? " and its API key" : ""}`);
  }
</script>

<Rows>
  {#each settings.saved as model (`${model.provider} ${model.baseUrl} ${model.model}`)}
    {const name = $derived(modelName(model, settings.builtIn))}
    {const isDefault = $derived(settings.choice !== null && sameModel(model, settings.choice))}
    <Row icon={Cpu} active={isDefault} title={name} note={serverName(model, settings.presets)}>
      {#snippet actions()}
        {#if isDefault}
          <Badge tone="accent">Default</Badge>
        {:else if !settings.overridden}
          <Button
            size="small"
            aria-label="Make {name} the default"
            onclick={() => models.save(model)}
          >
            Make default
          </Button>
        {/if}
        {#if !(isDefault && settings.overridden)}
          <IconButton
            icon={Trash2}
            size="small"
            label="Remove {name}"
            onclick={() => remove(model, name)}
          />
        {/if}
      {/snippet}
    </Row>
  {/each}
</Rows>
