<script lang="ts">
  import BookOpen from "@lucide/svelte/icons/book-open";
  import Pause from "@lucide/svelte/icons/pause";
  import Pencil from "@lucide/svelte/icons/pencil";
  import Play from "@lucide/svelte/icons/play";
  import Trash from "@lucide/svelte/icons/trash";
  import { commands, type Schedule } from "../api";
  import {
    Button,
    deleteWithUndo,
    DiffView,
    Menu,
    navigation,
    Notice,
    toasts,
    visible,
    watch,
  } from "../shared";
  import Group from "../shared/Group.svelte";
  import NextTimes from "../shared/schedule/NextTimes.svelte";
  import { schedules, standingOf } from "../shared/schedule/schedules.svelte";
  import { leewayWords } from "../shared/turn/leeway";
  import { deedOf } from "../shared/turn/tool-names";
  import History from "./History.svelte";
  import { inbox } from "./inbox.svelte";
  import Page from "./Page.svelte";

  let { schedule, onback }: { schedule: Schedule; onback: () => void } = $props();

  const PAUSES = {
    user: "It is paused, and does not run until you resume it.",
    failures:
      "It is paused, because it failed three times in a row. Fix the cause below, try it with Run now, and then resume it.",
    restored:
      "It came back with a backup, and is paused so that nothing runs twice. Resume it if you still want it.",
  };

  const { id, paused, outlook } = $derived(schedule);
  const changes = watch(() => (schedule.needsLook ? id : null), commands.scheduleChanges, {
    topics: ["library"],
  });
  const allGrants = watch(
    () => id,
    () => commands.listGrants(),
    { topics: ["settings"] },
  );
  const grants = $derived(
    allGrants.value?.filter(({ playbook }) => playbook === schedule.playbook) ?? [],
  );
  const desktop = watch(
    () => navigation.view === "inbox" || null,
    () => commands.desktopSettings(),
  );

  async function act(work: () => Promise<unknown>) {
    await toasts.attempt(work);
    await schedules.refresh();
  }

  const runNow = () =>
    act(async () => {
      const item = await commands.runScheduleNow(id);
      await inbox.refresh();
      navigation.openInbox({ item });
    });
  const remove = () =>
    act(() => deleteWithUndo({ kind: "schedule", id }, "Schedule removed", schedules.refresh));

  const isFinished = $derived(outlook.terms.rule.kind === "once" && outlook.next.length === 0);
</script>

<Page title={schedule.title} {onback}>
  {#snippet status()}<span class="truncate muted">{standingOf(schedule)}</span>{/snippet}
  {#snippet actions()}
    {#if !paused && !isFinished}
      <Button variant="ghost" icon={Pause} onclick={() => act(() => commands.pauseSchedule(id))}>
        Pause
      </Button>
    {/if}
    <Button variant="ghost" icon={Pencil} onclick={() => (schedules.wanted = { schedule })}>
      Change…
    </Button>
    <Button icon={Play} onclick={runNow}>Run now</Button>
    <Menu
      label="More actions"
      items={[
        {
          label: "Open the playbook",
          icon: BookOpen,
          onselect: () => navigation.openPlaybook(schedule.playbook),
        },
        { label: "Remove the schedule", icon: Trash, danger: true, onselect: remove },
      ]}
    />
  {/snippet}

  {#if schedule.needsLook && changes.value}
    {const { revision, diff } = $derived(changes.value)}
    <Notice tone="warning">
      This playbook was changed outside the editor, so it does not run until you accept the change.
      {#if diff.length === 0}Its files are the same, but your team's settings for it may differ.{/if}
      {#snippet actions()}
        <Button
          size="small"
          onclick={() => act(() => commands.acceptScheduleChanges(id, revision))}
        >
          Accept the change
        </Button>
      {/snippet}
    </Notice>
    {#if diff.length > 0}<DiffView files={diff} />{/if}
  {/if}
  {#if paused}
    <Notice tone={paused === "user" ? "neutral" : "warning"}>
      {PAUSES[paused]}
      {#snippet actions()}
        <Button size="small" onclick={() => act(() => commands.resumeSchedule(id))}>Resume</Button>
      {/snippet}
    </Notice>
  {:else if schedule.trouble}
    <Notice tone="warning">{schedule.trouble}</Notice>
  {/if}

  <NextTimes outlook={paused ? { ...outlook, next: [] } : outlook} />
  {#if outlook.terms.arguments}
    <p><span class="muted">Details:</span> <bdi>{outlook.terms.arguments}</bdi></p>
  {/if}
  {#if outlook.terms.output}
    <p><span class="muted">Each result is written to</span> <bdi>{outlook.terms.output}</bdi></p>
  {/if}
  {#if !isFinished && desktop.value && !desktop.value.startAtLogin}
    <Notice>
      Schedules run only while Playbooks is open or in the tray. Have it start when you log in.
      {#snippet actions()}
        <Button
          size="small"
          onclick={() => act(() => commands.setStartAtLogin(true).then(desktop.load))}
        >
          Start at login
        </Button>
      {/snippet}
    </Notice>
  {/if}

  <Group
    title="What it may do without asking"
    note={grants.length > 0
      ? "Anything else waits for you in the inbox."
      : "You have not allowed it anything yet. Choose Run now, and answer “Always allow” to what it will need each time."}
  >
    {#each grants as { id, tool, scope, sandbox } (id)}
      {const more = $derived(sandbox && leewayWords(sandbox))}
      <div class="grant">
        <p>
          It may {deedOf(tool)}{more ? `, with ${more}` : ""}{#if scope}: <code>
              {visible(scope)}
            </code>{/if}
        </p>
        <Button size="small" onclick={() => toasts.attempt(() => commands.revokeGrant(id))}>
          Ask me again
        </Button>
      </div>
    {/each}
  </Group>
  <History schedule={id} />
</Page>

<style>
  .grant {
    display: grid;
    grid-template-columns: 1fr auto;
    align-items: center;
    gap: var(--space-2);
  }

  p {
    overflow-wrap: anywhere;
  }

  code {
    font: var(--text-sm) var(--font-mono);
  }
</style>
