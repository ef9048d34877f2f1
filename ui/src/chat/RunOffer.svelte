<!-- @component Under a turn that followed a playbook freely, though it has steps that the app can track. -->
<script lang="ts">
  import ListChecks from "@lucide/svelte/icons/list-checks";
  import { commands, type UsedPlaybook } from "../api";
  import { Button, watch } from "../shared";
  import { starter } from "../shared/run/starter.svelte";

  let { used }: { used: UsedPlaybook } = $props();

  const steps = watch(() => used.playbook, commands.stepsOf);
</script>

{#if steps.value === "tracked"}
  <Button
    variant="ghost"
    size="small"
    icon={ListChecks}
    onclick={() => starter.open({ name: used.name })}
  >
    Run step by step
  </Button>
{/if}
