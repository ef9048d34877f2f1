<script lang="ts">
  import CalendarClock from "@lucide/svelte/icons/calendar-clock";
  import CirclePause from "@lucide/svelte/icons/circle-pause";
  import FolderInput from "@lucide/svelte/icons/folder-input";
  import type { Schedule } from "../api";
  import { EmptyState, FailureState, VirtualList } from "../shared";
  import type { State } from "../shared/run/words";
  import { schedules, standingOf } from "../shared/schedule/schedules.svelte";
  import Line from "./Line.svelte";

  interface Props {
    current: string | null;
    /** With `enter`, the user wants to go into it. */
    onselect: (id: string, enter: boolean) => void;
  }

  let { current, onselect }: Props = $props();
  let list = $state<VirtualList<Schedule>>();

  export function focus(): void {
    list?.focus();
  }

  const isHalted = ({ paused, needsLook, trouble }: Schedule) =>
    Boolean(paused ?? trouble) || needsLook;

  function stateOf(schedule: Schedule): State {
    const label = standingOf(schedule);
    if (isHalted(schedule)) return { label, icon: CirclePause, tone: "warning" };
    const watches = schedule.outlook.terms.rule.kind === "folder";
    return { label, icon: watches ? FolderInput : CalendarClock, tone: "neutral" };
  }
</script>

{#if schedules.failure}
  <FailureState
    title="Schedules could not be read"
    text={schedules.failure}
    onretry={schedules.refresh}
  />
{:else if !schedules.list}
  <EmptyState loading title="Loading schedules" />
{:else if schedules.list.length === 0}
  <EmptyState icon={CalendarClock} title="No schedules yet" text="They stay on this device." />
{:else}
  <VirtualList
    bind:this={list}
    label="Schedules"
    items={schedules.list}
    key={({ id }) => id}
    rowHeight={52}
    {current}
    onselect={({ id }, event) => onselect(id, event instanceof MouseEvent)}
    onkeydown={({ key }) => key === "Enter" && current && onselect(current, true)}
  >
    {#snippet row(schedule)}
      {const state = $derived(stateOf(schedule))}
      <Line
        {state}
        title={schedule.title}
        facts={isHalted(schedule) ? state.label : schedule.outlook.words}
      />
    {/snippet}
  </VirtualList>
{/if}
