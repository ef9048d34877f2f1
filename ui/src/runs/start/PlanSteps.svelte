<!-- @component A plan: each step, who does it, its effect and what it lacks; then the checks. -->
<script lang="ts">
  import Target from "@lucide/svelte/icons/target";
  import type { RunPlan } from "../../api";
  import Arguments from "../../shared/turn/trace/Arguments.svelte";
  import { Badge, EffectBadge, Switch } from "../../shared";
  import CheckText from "../CheckText.svelte";
  import Prose from "../../shared/run/steps/Prose.svelte";
  import StepText from "../../shared/run/steps/StepText.svelte";
  import { DOERS } from "../../shared/run/words";

  let { plan, skip = $bindable() }: { plan: RunPlan; skip: number[] } = $props();

  function include(index: number, included: boolean) {
    skip = included ? skip.filter((other) => other !== index) : [...skip, index];
  }
</script>

<div class="plan">
  <ol aria-label="Plan">
    {#each plan.steps as step, index (index)}
      {const doer = $derived(DOERS[step.doer])}
      <li class={{ out: skip.includes(index) || !step.applies }}>
        {#if step.before}<div class="before">
            <Prose text={step.before} revision={plan.revision} />
          </div>{/if}
        <span class="number">{index + 1}</span>
        <div class="what">
          <StepText {step} revision={plan.revision} />
          {#if step.arguments && step.arguments !== "{}"}<Arguments
              json={step.arguments}
              command={step.text === "run_command"}
            />{/if}
          {#if step.missing}<p class="missing" dir="auto">{step.missing}</p>{/if}
        </div>
        <div class="how">
          {#if !step.applies}<Badge>Will be skipped</Badge>{/if}
          {#if step.effect}<EffectBadge effect={step.effect} />{/if}
          {#if step.optional}
            <Switch
              hideLabel
              label="Include step {index + 1}"
              bind:checked={() => !skip.includes(index), (included) => include(index, included)}
            />
          {/if}
          <span class="doer"><doer.icon size={13} />{doer.label}</span>
        </div>
      </li>
    {/each}
  </ol>
  {#if plan.closing}<div class="closing">
      <Prose text={plan.closing} revision={plan.revision} />
    </div>{/if}
  {#if plan.checks.length > 0}
    <ul aria-label="Success checks">
      {#each plan.checks as check, index (index)}
        <li><span class="number"><Target size={13} /></span><CheckText {check} /></li>
      {/each}
    </ul>
  {/if}
</div>

<style>
  .plan {
    margin-top: var(--space-1);
    overflow: hidden;
    border: 1px solid var(--border);
    border-radius: 9px;
  }

  ol,
  ul {
    margin: 0;
    padding: 0;
    list-style: none;
  }

  li {
    display: flex;
    flex-wrap: wrap;
    gap: 10px;
    padding: var(--space-2) var(--space-3);
  }

  .before {
    width: 100%;
    color: var(--text-soft);
  }

  .closing {
    padding: var(--space-2) var(--space-3);
    color: var(--text-soft);
  }

  ol:has(li) + .closing,
  ol li + li,
  ul {
    border-top: 1px solid var(--border);
  }

  ul {
    padding-block: var(--space-1);
    background: var(--bg-pane);
    color: var(--text-soft);
    line-height: 22px;
  }

  ul li {
    padding-block: var(--space-1);
  }

  .number,
  .how,
  .doer {
    display: flex;
    flex: none;
    align-items: center;
    height: 22px;
    color: var(--text-muted);
    font-size: var(--text-sm);
  }

  .number {
    justify-content: center;
    min-width: 16px;
    font-variant-numeric: tabular-nums;
  }

  .what {
    display: grid;
    flex: 1;
    grid-template-columns: minmax(0, 1fr);
    gap: 2px;
  }

  .out .what {
    color: var(--text-muted);
  }

  .how {
    gap: var(--space-3);
  }

  .doer {
    gap: 5px;
    width: 78px;
  }

  .missing {
    color: var(--danger);
    font-size: var(--text-sm);
    overflow-wrap: anywhere;
  }
</style>
