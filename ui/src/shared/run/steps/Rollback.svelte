<!-- @component The steps of a rollback that has not begun. -->
<script lang="ts">
  import type { PlannedStep, RunStep } from "../../../api";
  import Arguments from "../../turn/trace/Arguments.svelte";
  import Prose from "./Prose.svelte";
  import StepText from "./StepText.svelte";

  let { steps, revision }: { steps: (PlannedStep | RunStep)[]; revision: string } = $props();
</script>

<div class="rollback" role="group" aria-label="Rollback">
  <p class="lead"><strong>Rollback.</strong> You are offered these steps if a step fails.</p>
  {#each steps as step, index (index)}
    {#if step.before}<Prose text={step.before} {revision} />{/if}
    <div class="step">
      <span>{index + 1}</span>
      <div>
        <StepText {step} {revision} />
        {#if step.arguments && step.arguments !== "{}"}<Arguments json={step.arguments} />{/if}
      </div>
    </div>
  {/each}
</div>

<style>
  .rollback {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: var(--space-2);
    padding: var(--space-3);
    border: 1px dashed var(--border-strong);
    border-radius: var(--radius-large);
    color: var(--text-soft);
  }

  .lead,
  span {
    color: var(--text-muted);
    font-size: var(--text-sm);
  }

  strong {
    font-weight: 600;
  }

  .step {
    display: grid;
    grid-template-columns: 18px minmax(0, 1fr);
    align-items: baseline;
    gap: var(--space-2);
  }
</style>
