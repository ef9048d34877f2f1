<script lang="ts">
  import Inbox from "@lucide/svelte/icons/inbox";
  import type { InboxItem } from "../api";
  import { EmptyState, FailureState, VirtualList } from "../shared";
  import { inbox } from "./inbox.svelte";
  import Line from "./Line.svelte";
  import { causeOf, formatDue, STATES } from "./states";

  interface Props {
    current: string | null;
    /** With `enter`, the user wants to go into it. */
    onselect: (id: string, enter: boolean) => void;
  }

  let { current, onselect }: Props = $props();
  let list = $state<VirtualList<InboxItem>>();

  const GROUPS: Partial<Record<InboxItem["status"], string>> = {
    waiting: "Waiting for you",
    running: "Running",
  };
  const items = $derived(inbox.items ?? []);
  const headings = $derived(
    items
      .map(({ status }, before) => ({ before, label: GROUPS[status] ?? "Results" }))
      .filter(({ label }, at, all) => label !== all[at - 1]?.label),
  );

  export function focus(): void {
    list?.focus();
  }

  function factsOf({ status, note, at, about }: InboxItem): string {
    if (status === "waiting" || at === null) return note;
    const cause = about.kind === "firing" && causeOf(about.firing);
    return [STATES[status].label, cause, formatDue(at)].filter(Boolean).join(" · ");
  }

  function onkeydown(event: KeyboardEvent) {
    const item = items.find(({ id }) => id === current);
    if (!item || !["Enter", "Delete", "Backspace"].includes(event.key)) return;
    event.preventDefault();
    if (event.key === "Enter") onselect(item.id, true);
    else void inbox.clear([item]);
  }
</script>

{#if inbox.failure}
  <FailureState title="The inbox could not be read" text={inbox.failure} onretry={inbox.refresh} />
{:else if !inbox.items}
  <EmptyState loading title="Loading the inbox" />
{:else if items.length === 0}
  <EmptyState
    icon={Inbox}
    title="Nothing is waiting"
    text="Results and questions for you arrive here."
  />
{:else}
  <VirtualList
    bind:this={list}
    label="Inbox"
    {items}
    key={({ id }) => id}
    rowHeight={52}
    {headings}
    {current}
    onselect={({ id }, event) => onselect(id, event instanceof MouseEvent)}
    {onkeydown}
  >
    {#snippet row(item)}
      <Line
        state={STATES[item.status]}
        title={item.title}
        facts={factsOf(item)}
        unread={item.counts && item.status !== "waiting"}
      />
    {/snippet}
  </VirtualList>
{/if}
