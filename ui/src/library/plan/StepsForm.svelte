<!-- @component The form for playbook.yaml. Every change here is part of the draft until Save. -->
<script lang="ts">
  import FileCode from "@lucide/svelte/icons/file-code";
  import ListChecks from "@lucide/svelte/icons/list-checks";
  import ListOrdered from "@lucide/svelte/icons/list-ordered";
  import { untrack } from "svelte";
  import { commands, type PlanForm } from "../../api";
  import { Button, EmptyState, FailureState, Notice, plural, watch } from "../../shared";
  import type { Editor } from "../editor.svelte";
  import Checks from "./Checks.svelte";
  import Conditions from "./Conditions.svelte";
  import { PLAN_FILE, PlanFile } from "./file.svelte";
  import Inputs from "./Inputs.svelte";
  import Steps from "./Steps.svelte";
  import Tools from "./Tools.svelte";
  import { newInputs } from "./update";

  interface Props {
    editor: Editor;
    /** Whether the field for the title takes the focus. */
    atTitle: boolean;
    /** The user wants the file's text. */
    onsource: (path: string) => void;
  }

  let { editor, atTitle, onsource }: Props = $props();

  const plan = new PlanFile(untrack(() => editor));
  /** Whether a playbook without the file shows the form. */
  let begun = $state(false);

  $effect(() => {
    if (plan.file) begun = true;
    void untrack(plan.load);
  });
  $effect(() => {
    void $state.snapshot(plan.form);
    void untrack(plan.write);
  });

  const checklist = watch(
    () => (plan.form?.steps.length === 0 ? editor.draft : null),
    commands.draftChecklist,
    { delay: 300 },
  );
  const listed = $derived(checklist.value?.steps.length ?? 0);

  function adopt(form: PlanForm) {
    if (!checklist.value) return;
    const made = structuredClone(checklist.value);
    form.inputs.push(...newInputs(form, made));
    form.steps = made.steps;
    if (form.rollback.length === 0) form.rollback = made.rollback;
    begun = true;
  }
</script>

{#snippet fromList(form: PlanForm, size: "medium" | "small")}
  {#if listed > 0}
    <Button
      variant={size === "medium" ? "primary" : "secondary"}
      {size}
      icon={ListOrdered}
      onclick={() => adopt(form)}
    >
      Make steps from the numbered list
    </Button>
  {/if}
{/snippet}

{#if !plan.form && plan.failure}
  <FailureState title="These steps cannot be shown as a form" text={plan.failure}>
    <Button icon={FileCode} onclick={() => onsource(PLAN_FILE)}>Edit as YAML</Button>
  </FailureState>
{:else if !plan.form}
  <EmptyState loading title="Loading the steps" />
{:else if !plan.file && !begun}
  {const form = $derived(plan.form)}
  <EmptyState
    icon={ListChecks}
    title={listed > 0 ? `Runs as a checklist of ${plural(listed, "step")}` : "No steps yet"}
    text="Add steps when none may be skipped, as in a release checklist. The app goes through them in order and records each one. Most playbooks need no steps."
  >
    {#if !editor.readOnly}
      {@render fromList(form, "medium")}
      <Button onclick={() => (begun = true)}>Write steps</Button>
    {/if}
  </EmptyState>
{:else}
  {const form = $derived(plan.form)}
  {#if plan.failure}
    <div class="failure">
      <Notice tone="danger">Your last change was not kept. {plan.failure}</Notice>
    </div>
  {/if}
  <!-- A region that scrolls must be reachable by keyboard, even when all in it is disabled. -->
  <!-- svelte-ignore a11y_no_noninteractive_tabindex -->
  <section tabindex={editor.readOnly ? 0 : undefined} aria-label="Steps and their settings">
    <fieldset disabled={editor.readOnly}>
      <Steps {plan} bind:form={plan.form}>
        {#if form.steps.length === 0}{@render fromList(form, "small")}{/if}
      </Steps>
      <Inputs {plan} bind:inputs={plan.form.inputs} />
      <Checks {plan} bind:checks={plan.form.success} />
      <Tools {plan} bind:tools={plan.form.tools} />
      <Conditions {plan} {atTitle} bind:form={plan.form} />
    </fieldset>
    {#if plan.file}
      <p>
        <Button size="small" icon={FileCode} onclick={() => onsource(PLAN_FILE)}>
          {editor.readOnly ? "Show" : "Edit"} as YAML
        </Button>
        <span class="muted">The steps are kept in the file {PLAN_FILE}.</span>
      </p>
    {/if}
  </section>
{/if}

<style>
  section {
    position: relative;
    flex: 1 1 0;
    padding: var(--space-2) var(--gutter) var(--space-6);
    overflow-y: auto;
    outline-offset: -2px;
  }

  fieldset {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 28px;
    min-width: 0;
    padding: 0;
    border: 0;
  }

  .failure {
    padding: var(--space-2) var(--gutter) 0;
  }

  p {
    display: flex;
    align-items: center;
    gap: var(--space-3);
    margin-top: 28px;
    font-size: var(--text-sm);
  }
</style>
