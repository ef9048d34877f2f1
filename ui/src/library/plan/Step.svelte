<!-- @component The fields of one step. -->
<script lang="ts">
  import { tick } from "svelte";
  import type { PlanForm, StepForm, StepKey, WhenForm } from "../../api";
  import { Button, Segmented, Switch, TextArea, TextField, type Option } from "../../shared";
  import OnlyIf from "./OnlyIf.svelte";
  import { canDecide, subjectsOf } from "./when";

  interface Props {
    form: PlanForm;
    step: StepForm;
    /** How many steps come before it. A rollback comes after all the others. */
    place: number;
  }

  let { form, step = $bindable(), place }: Props = $props();

  const KINDS: Option<StepKey>[] = [
    { value: "do", label: "Do" },
    { value: "confirm", label: "Confirm" },
    { value: "tool", label: "Tool" },
  ];
  const FIELDS: Record<StepKey, { label: string; placeholder: string }> = {
    do: { label: "What to do", placeholder: "What the agent or a person should do" },
    confirm: { label: "What to confirm", placeholder: "What a person should confirm" },
    tool: { label: "Tool to call", placeholder: "The tool's name" },
  };

  let more: HTMLElement;
  const isTool = $derived(step.kind === "tool");
  const inputs = $derived(form.inputs.map(({ fields }) => fields));
  const callable = $derived(
    [
      ...form.tools.map(({ fields }) => fields.name),
      "run_command",
      "read_file",
      "show_chart",
    ].filter(Boolean),
  );

  function subjects() {
    const all = [...form.steps, ...form.rollback].map(({ fields }) => fields);
    const { length } = form.steps;
    const earlier = all.slice(0, place).map((step, at) => ({
      label: at < length ? `Step ${at + 1}` : `Rollback step ${at - length + 1}`,
      step,
    }));
    return subjectsOf(inputs, earlier, all);
  }

  async function addWhen() {
    const offered = subjects();
    step.when = (inputs.some(canDecide) ? offered[0] : offered.at(-1))?.begin() ?? null;
    await tick();
    more.previousElementSibling?.querySelector("button")?.focus();
  }

  async function setWhen(when: WhenForm | null) {
    step.when = when;
    if (when) return;
    await tick();
    (more.querySelector<HTMLElement>("[data-when]") ?? more.querySelector("input"))?.focus();
  }
</script>

<TextArea
  hideLabel
  rows={1}
  mono={isTool}
  spellcheck={!isTool}
  {...FIELDS[step.kind]}
  hint={isTool && !step.text ? `Such as ${callable.join(", ")}, or an MCP tool.` : undefined}
  bind:value={step.text}
/>
<!-- It stays in view while it holds something, so that it can be emptied. -->
{#if isTool || step.with}
  <TextArea
    hideLabel
    mono
    rows={1}
    spellcheck={false}
    label="Details for the tool"
    placeholder="Details for the tool, such as  path: $folder"
    bind:value={step.with}
  />
{/if}
{#if step.when}
  <OnlyIf when={step.when} subjects={subjects()} {inputs} onchange={setWhen} />
{/if}
<div bind:this={more} class="more">
  <Segmented
    label="Kind of step"
    value={step.kind}
    options={KINDS}
    onchange={(kind) => (step.kind = kind)}
  />
  <Switch label="Optional" bind:checked={step.optional} />
  {#if !step.when && (place > 0 || inputs.some(canDecide))}
    <Button size="small" variant="ghost" data-when onclick={addWhen}>Only if…</Button>
  {/if}
  <div class="id"><TextField hideLabel label="ID" placeholder="ID" bind:value={step.id} /></div>
</div>

<style>
  .more {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    gap: var(--space-2) var(--space-4);
    color: var(--text-soft);
    font-size: var(--text-sm);
  }

  .id {
    --control-height: 26px;
    width: 120px;
    margin-left: auto;
  }

  .id :global(input) {
    padding-block: 0;
    font-family: var(--font-mono);
  }
</style>
