<!-- @component Offers to run a playbook step by step, if it has steps. -->
<script lang="ts">
  import ListChecks from "@lucide/svelte/icons/list-checks";
  import { commands, type Playbook } from "../../api";
  import { Button, watch } from "../../shared";
  import { starter } from "../../shared/run/starter.svelte";

  let { playbook }: { playbook: Playbook } = $props();

  const steps = watch(
    () => playbook,
    ({ id }) => commands.stepsOf(id),
  );
</script>

<!-- If they cannot be read, the start dialog says why. -->
{#if steps.failure || (steps.value && steps.value !== "none")}
  <Button
    variant="ghost"
    icon={ListChecks}
    disabled={!playbook.enabled}
    onclick={() => starter.open({ name: playbook.callName })}
  >
    Run
  </Button>
{/if}
