<!-- @component How each list of a runbook was read, which the user can correct for that playbook. -->
<script lang="ts">
  import { untrack } from "svelte";
  import { commands, type Role, type RunPlan } from "../../api";
  import { plural, Segmented, toasts, type Option } from "../../shared";
  import Disclosure from "../../shared/Disclosure.svelte";

  let { plan, oncorrected }: { plan: RunPlan; oncorrected: () => unknown } = $props();

  const ROLES: Option<Role>[] = [
    { value: "steps", label: "Steps" },
    { value: "rollback", label: "Rollback" },
    { value: "text", label: "Just text" },
  ];

  // With one list that was read as steps, there is little to doubt.
  let open = $state(untrack(() => plan.lists.length > 1 || plan.steps.length === 0));

  async function correct(key: string, role: Role) {
    await toasts.attempt(() => commands.readListAs(plan.playbook, key, role));
    oncorrected();
  }
</script>

<Disclosure bind:open>
  {#snippet line()}How the lists were read{/snippet}
  <div class="lists">
    {#each plan.lists as { key, label, items, role, guess }, index (index)}
      <div class="list">
        <span class="truncate" dir="auto">{label}</span>
        <span class="muted">{plural(items, "item")}{role === guess ? "" : ", changed by you"}</span>
        <Segmented
          label="Read “{label}” as"
          value={role}
          options={ROLES}
          onchange={(chosen) => correct(key, chosen)}
        />
      </div>
    {/each}
    <p class="muted">If one is wrong, change it. That is remembered for this playbook.</p>
  </div>
</Disclosure>

<style>
  .lists {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 6px;
  }

  .list {
    display: grid;
    grid-template-columns: minmax(0, auto) 1fr auto;
    align-items: center;
    gap: var(--space-2);
  }

  .muted {
    font-size: var(--text-sm);
  }

  span {
    white-space: nowrap;
  }
</style>
