<script lang="ts">
  import type { Snippet } from "svelte";
  import type { PlanForm, StepForm, StepKey } from "../../api";
  import { Segmented, Switch, TextArea, TextField, type Option } from "../../shared";
  import Entries from "./Entries.svelte";
  import type { PlanFile } from "./file.svelte";

  interface Props {
    plan: PlanFile;
    steps: PlanForm["steps"];
    tools: PlanForm["tools"];
    children: Snippet;
  }

  let { plan, steps = $bindable(), tools, children }: Props = $props();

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

  const blank = (kind: StepKey): StepForm => ({
    kind,
    text: "",
    id: "",
    with: "",
    optional: false,
  });
  const callable = $derived(
    [...tools.map(({ fields }) => fields.name), "run_command", "read_file", "show_chart"].filter(
      Boolean,
    ),
  );
</script>

<Entries
  {plan}
  key="steps"
  title="Steps"
  description={"They run in this order. Write $ticket to use an input named ticket, or ${steps.find.output} to use the result of an earlier step with the ID find."}
  noun="step"
  ordered
  bind:entries={steps}
  adders={{ "Do step": blank("do"), "Confirm step": blank("confirm"), "Tool step": blank("tool") }}
  {children}
>
  {#snippet card(step)}
    {const isTool = $derived(step.kind === "tool")}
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
    <div class="more">
      <Segmented
        label="Kind of step"
        value={step.kind}
        options={KINDS}
        onchange={(kind) => (step.kind = kind)}
      />
      <Switch label="Optional" bind:checked={step.optional} />
      <div class="id"><TextField hideLabel label="ID" placeholder="ID" bind:value={step.id} /></div>
    </div>
  {/snippet}
</Entries>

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
