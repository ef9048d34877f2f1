<!-- @component Says when a playbook runs by itself. -->
<script lang="ts">
  import CalendarClock from "@lucide/svelte/icons/calendar-clock";
  import { Button, navigation } from "../../shared";
  import { schedules, standingOf } from "../../shared/schedule/schedules.svelte";

  let { playbook }: { playbook: string } = $props();
</script>

{#each schedules.list?.filter((it) => it.playbook === playbook) ?? [] as schedule (schedule.id)}
  <div>
    <Button
      size="small"
      variant="ghost"
      icon={CalendarClock}
      onclick={() => navigation.openInbox({ schedule: schedule.id })}
    >
      <span class="truncate">{schedule.outlook.words} · {standingOf(schedule)}</span>
    </Button>
  </div>
{/each}

<style>
  div {
    display: flex;
    min-width: 0;
  }

  div > :global(button) {
    flex: 0 1 auto;
    min-width: 0;
  }
</style>
