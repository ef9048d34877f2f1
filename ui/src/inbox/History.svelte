<!-- @component The latest runs of a schedule, also those that were cleared from the inbox. -->
<script lang="ts">
  import { commands, type Firing } from "../api";
  import { Button, navigation, Notice, toasts, watch } from "../shared";
  import Group from "../shared/Group.svelte";
  import Mark from "../shared/run/Mark.svelte";
  import { inbox } from "./inbox.svelte";
  import { causeOf, formatDue, stateOf } from "./states";

  let { schedule }: { schedule: string } = $props();

  const firings = watch(() => schedule, commands.scheduleHistory, { topics: ["schedules"] });

  async function open({ id }: Firing) {
    if (inbox.items?.some((item) => item.id === id)) navigation.openInbox({ item: id });
    else
      await toasts.attempt(async () => navigation.openConversation(await commands.openResult(id)));
  }
</script>

<Group title="Latest runs" note={firings.value?.length === 0 ? "It has not run yet." : undefined}>
  {#if firings.failure}<Notice tone="warning">{firings.failure.message}</Notice>{/if}
  <ul>
    {#each firings.value ?? [] as firing (firing.id)}
      <li>
        <Mark state={stateOf(firing)} size={14} />
        <div>
          <p>{[formatDue(firing.due), causeOf(firing)].filter(Boolean).join(" · ")}</p>
          {#if firing.message}<p class="muted" dir="auto">{firing.message}</p>{/if}
        </div>
        {#if firing.conversation}
          <Button size="small" variant="ghost" onclick={() => open(firing)}>Open</Button>
        {/if}
      </li>
    {/each}
  </ul>
</Group>

<style>
  ul {
    margin: 0;
    padding: 0;
  }

  li {
    display: flex;
    align-items: center;
    gap: var(--space-2);
    min-height: 36px;
    padding: var(--space-1) 0;
    border-top: 1px solid var(--border);
  }

  div {
    flex: 1;
    min-width: 0;
    overflow-wrap: anywhere;
  }
</style>
