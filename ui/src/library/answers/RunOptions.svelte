<!-- @component What the answer tests are compared with, how often they are asked, and who judges. -->
<script lang="ts">
  import type { ModelChoice, ModelSettings } from "../../api";
  import { Select, type Option } from "../../shared";
  import { modelName, sameModel, serverName } from "../../shared/models/choice";
  import { keyOf, testing } from "./testing.svelte";

  interface Props {
    settings: ModelSettings;
    model: ModelChoice;
    /** Whether any check is in words. */
    needsJudge: boolean;
    disabled: boolean;
  }

  let { settings, model, needsJudge, disabled }: Props = $props();

  const REPEATS: Option<string>[] = [
    { value: "1", label: "Once" },
    { value: "3", label: "3 times", note: "Shows which tests pass only sometimes" },
    { value: "5", label: "5 times" },
  ];

  const optionOf = (choice: ModelChoice): Option<string> => ({
    value: keyOf(choice),
    label: modelName(choice, settings.builtIn),
    note: serverName(choice, settings.presets),
  });
  const others = $derived(settings.saved.filter((it) => !sameModel(it, model)).map(optionOf));
  const comparisons = $derived([
    { value: "nothing", label: "Nothing" },
    { value: "last-version", label: "The last version" },
    { value: "no-playbook", label: "No playbook" },
    ...others,
  ]);
</script>

<div>
  <Select label="Compare with" options={comparisons} {disabled} bind:value={testing.against} />
  <Select label="Ask each" options={REPEATS} {disabled} bind:value={testing.repeats} />
  {#if needsJudge}
    <Select
      label="Judged by"
      options={[optionOf(model), ...others]}
      value={keyOf(testing.judge ?? model)}
      {disabled}
      onchange={(key) => testing.chooseJudge(key)}
    />
  {/if}
</div>

<style>
  div {
    display: grid;
    flex: none;
    grid-template-columns: repeat(3, minmax(0, 1fr));
    gap: var(--space-3);
  }
</style>
