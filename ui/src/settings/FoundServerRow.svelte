<!-- @component A model server that is already running on this device. -->
<script lang="ts">
  import Server from "@lucide/svelte/icons/server";
  import type { FoundServer, ModelChoice } from "../api";
  import { Button, plural, Select } from "../shared";
  import { serverChoice } from "../shared/models/choice";
  import OptionRow from "./OptionRow.svelte";

  let { server, onuse }: { server: FoundServer; onuse: (choice: ModelChoice) => void } = $props();

  let model = $derived(server.models[0] ?? "");
</script>

<OptionRow
  icon={Server}
  title="{server.preset.label} is running"
  text={model
    ? `It has ${plural(server.models.length, "model")}.`
    : "It has no models yet. Download one in that app first."}
>
  {#if model}
    <div class="model">
      <Select
        label="{server.preset.label} model"
        hideLabel
        bind:value={model}
        options={server.models.map((name) => ({ value: name, label: name }))}
      />
    </div>
    <Button variant="primary" onclick={() => onuse(serverChoice(server.preset, model))}>
      Use {server.preset.label}
    </Button>
  {/if}
</OptionRow>

<style>
  .model {
    width: 160px;
  }
</style>
