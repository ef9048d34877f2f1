<script lang="ts">
  import Archive from "@lucide/svelte/icons/archive";
  import CalendarClock from "@lucide/svelte/icons/calendar-clock";
  import CheckCheck from "@lucide/svelte/icons/check-check";
  import Plus from "@lucide/svelte/icons/plus";
  import { tick, untrack } from "svelte";
  import {
    Button,
    EmptyState,
    IconButton,
    isShortcut,
    layout,
    Menu,
    navigation,
    Segmented,
    Split,
  } from "../shared";
  import { schedules } from "../shared/schedule/schedules.svelte";
  import FiringPage from "./FiringPage.svelte";
  import { inbox } from "./inbox.svelte";
  import ItemList from "./ItemList.svelte";
  import ItemPage from "./ItemPage.svelte";
  import ScheduleList from "./ScheduleList.svelte";
  import SchedulePage from "./SchedulePage.svelte";

  let tab = $state<"inbox" | "schedules">("inbox");
  const chosen = $state<Record<typeof tab, string | null>>({ inbox: null, schedules: null });
  let entered = $state(false);
  let shownList = $state<ItemList | ScheduleList>();
  let watched = $state(document.hasFocus());

  const item = $derived(inbox.items?.find(({ id }) => id === chosen.inbox));
  const schedule = $derived.by(() => {
    const id = tab === "schedules" ? chosen.schedules : item?.about.kind === "schedule" && item.id;
    return schedules.list?.find((schedule) => schedule.id === id);
  });
  const hasDetail = $derived(Boolean(tab === "inbox" ? item : schedule));

  $effect(() => {
    const place = navigation.inboxToShow;
    navigation.inboxToShow = null;
    if (place === null) return;
    untrack(() => {
      tab = place !== "schedules" && "item" in place ? "inbox" : "schedules";
      const newest = schedules.list?.at(-1)?.id ?? null;
      select(place === "schedules" ? newest : "item" in place ? place.item : place.schedule, true);
    });
  });

  // When the chosen one has gone, the first takes its place.
  $effect(() => {
    if (hasDetail) return;
    chosen[tab] = (tab === "inbox" ? inbox.items : schedules.list)?.[0]?.id ?? null;
    entered = false;
  });

  $effect(() => {
    const isShown = navigation.view === "inbox" && tab === "inbox" && (entered || !layout.narrow);
    if (item && isShown && watched) void inbox.markSeen([item]);
  });

  $effect(() => {
    if (navigation.view === "inbox") void untrack(focus);
  });

  function select(id: string | null, enter: boolean) {
    chosen[tab] = id;
    entered = enter;
    watched = true;
    void focus();
  }

  async function focus() {
    await tick();
    if (entered) document.querySelector<HTMLElement>("[data-page]")?.focus();
    else shownList?.focus();
  }

  const onback = () => select(chosen[tab], false);
  const add = () => (schedules.wanted = { name: null });

  function onkeydown(event: KeyboardEvent) {
    if (navigation.view !== "inbox" || event.defaultPrevented) return;
    if (document.querySelector("[role=dialog], [role=menu]")) return;
    if (isShortcut(event, "Mod+N")) add();
    else if (isShortcut(event, "Escape")) onback();
    else return;
    event.preventDefault();
  }
</script>

<svelte:window {onkeydown} onfocus={() => (watched = true)} onblur={() => (watched = false)} />

<Split name="inbox" showDetail={entered && hasDetail}>
  {#snippet list()}
    <header class="bar">
      <h1 class="visually-hidden">Inbox</h1>
      <Segmented
        label="What the list shows"
        value={tab}
        options={[
          { value: "inbox", label: "Inbox" },
          { value: "schedules", label: "Schedules" },
        ]}
        onchange={(value) => ([tab, entered] = [value, false])}
      />
      <span></span>
      {#if tab === "inbox" && inbox.results.length > 0}
        <Menu
          label="Inbox actions"
          items={[
            {
              label: "Mark all results as read",
              icon: CheckCheck,
              onselect: () => inbox.markSeen(inbox.results),
            },
            {
              label: "Clear all results",
              icon: Archive,
              onselect: () => inbox.clear(inbox.results),
            },
          ]}
        />
      {/if}
      <IconButton icon={Plus} label="New schedule" shortcut="Mod+N" onclick={add} />
    </header>
    {#if tab === "inbox"}
      <ItemList bind:this={shownList} current={chosen.inbox} onselect={select} />
    {:else}
      <ScheduleList bind:this={shownList} current={chosen.schedules} onselect={select} />
    {/if}
  {/snippet}
  {#snippet detail()}
    {#if schedule}
      {#key schedule.id}<SchedulePage {schedule} {onback} />{/key}
    {:else if tab === "inbox" && item}
      {#key item.id}
        {#if item.about.kind === "firing"}
          <FiringPage {item} firing={item.about.firing} {onback} />
        {:else if item.about.kind !== "schedule"}
          <ItemPage {item} {onback} />
        {/if}
      {/key}
    {:else if inbox.items}
      <EmptyState
        icon={CalendarClock}
        title="Have a playbook run by itself"
        text="For example, your end-of-day report every weekday at 17:00. Its result arrives here, and so does anything that needs your approval."
      >
        <Button variant="primary" onclick={add}>Schedule a playbook…</Button>
      </EmptyState>
    {/if}
  {/snippet}
</Split>

<style>
  header {
    padding-left: var(--space-3);
  }

  span {
    flex: 1;
  }
</style>
