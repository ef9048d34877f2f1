<!-- @component A model on any server that the app knows. Its key is the one saved in Settings. -->
<script lang="ts">
  import { commands, type ModelChoice, type ModelSettings } from "../../api";
  import { builtInChoice, sameServer, serverChoice } from "../../shared/models/choice";
  import ModelField from "../../shared/models/ModelField.svelte";
  import { Select } from "../../shared";

  interface Props {
    settings: ModelSettings;
    choice: ModelChoice;
    onchange: (choice: ModelChoice) => void;
  }

  let { settings, choice, onchange }: Props = $props();

  const sources = $derived.by(() => {
    const { choice: current, presets, builtIn } = settings;
    const known = [
      ...presets.map((preset) => ({ label: preset.label, choice: serverChoice(preset, "") })),
      ...builtIn
        .filter(({ downloaded }) => downloaded)
        .map(({ id, label }) => ({ label, choice: builtInChoice(id) })),
    ];
    if (!current || known.some((source) => keyOf(source.choice) === keyOf(current))) return known;
    return [{ label: "As in Settings", choice: current }, ...known];
  });

  function keyOf({ provider, baseUrl, model }: ModelChoice): string {
    return `${provider} ${provider === "built-in" ? model : baseUrl}`;
  }

  /** What Settings says about tools and context holds for that one model. */
  function choose(picked: ModelChoice) {
    const current = settings.choice;
    const same = current && sameServer(current, picked) && current.model === picked.model;
    onchange(same ? current : { ...picked, callsTools: true, contextTokens: null });
  }
</script>

<div class="picker">
  <Select
    label="Provider"
    options={sources.map(({ label, choice }) => ({ label, value: keyOf(choice) }))}
    value={keyOf(choice)}
    onchange={(key) => choose(sources.find((one) => keyOf(one.choice) === key)?.choice ?? choice)}
  />
  {#if choice.provider !== "built-in"}
    <ModelField
      bind:value={() => choice.model, (model) => choose({ ...choice, model })}
      list={() => commands.listModels(choice, null)}
    />
  {/if}
</div>

<style>
  .picker {
    display: grid;
    gap: var(--space-2);
  }
</style>
