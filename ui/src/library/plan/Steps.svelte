<!-- @component The steps, and those that undo them. -->
<script lang="ts">
  import type { Snippet } from "svelte";
  import type { PlanForm, StepForm, StepKey } from "../../api";
  import Entries from "./Entries.svelte";
  import type { PlanFile } from "./file.svelte";
  import Step from "./Step.svelte";

  interface Props {
    plan: PlanFile;
    form: PlanForm;
    children: Snippet;
  }

  let { plan, form = $bindable(), children }: Props = $props();

  const blank = (kind: StepKey): StepForm => ({
    kind,
    text: "",
    id: "",
    with: "",
    optional: false,
    when: null,
  });
</script>

<Entries
  {plan}
  key="steps"
  title="Steps"
  description={"They run in this order. Write $ticket to use an input named ticket, or ${steps.find.output} to use the result of an earlier step with the ID find."}
  noun="step"
  ordered
  bind:entries={form.steps}
  adders={{ "Do step": blank("do"), "Confirm step": blank("confirm"), "Tool step": blank("tool") }}
  {children}
>
  {#snippet card(step, index)}
    <Step {form} {step} place={index} />
  {/snippet}
</Entries>

<!-- Hidden rather than removed, which would take the Undo of its last step along. -->
<div hidden={form.steps.length + form.rollback.length === 0}>
  <Entries
    {plan}
    key="rollback"
    title="Rollback"
    description="Steps that undo the work. They are offered when a step fails, and never run otherwise."
    noun="rollback step"
    ordered
    bind:entries={form.rollback}
    adders={{ "Rollback step": blank("do") }}
  >
    {#snippet card(step, index)}
      <Step {form} {step} place={form.steps.length + index} />
    {/snippet}
  </Entries>
</div>
