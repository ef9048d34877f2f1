<!-- @component What the app has learned about a playbook from chat. None of it is in the pack. -->
<script lang="ts">
  import GraduationCap from "@lucide/svelte/icons/graduation-cap";
  import ThumbsDown from "@lucide/svelte/icons/thumbs-down";
  import X from "@lucide/svelte/icons/x";
  import { commands, type Example, type Playbook } from "../../api";
  import {
    Button,
    deleteWithUndo,
    formatAgo,
    IconButton,
    navigation,
    Notice,
    Rows,
    toasts,
    watch,
  } from "../../shared";
  import Group from "../../shared/Group.svelte";
  import type { Tests } from "./tests.svelte";

  let { playbook, tests, readOnly }: { playbook: Playbook; tests: Tests; readOnly: boolean } =
    $props();

  type Case = Pick<Example, "id" | "text" | "createdAt"> & { fits: boolean; source: string };

  const SOURCES: Record<Example["source"], string> = {
    named: "You ran it by name",
    corrected: "You said that it should have been chosen",
    added: "You added it",
  };
  const FIRST = 8;

  const cases = watch(() => (navigation.view === "library" ? playbook.id : null), read, {
    topics: ["search", "conversations"],
  });
  let all = $state(false);

  const shown = $derived((cases.value ?? []).filter(({ text }) => !tests.has(text)));

  async function read(id: string): Promise<Case[]> {
    const [examples, misfires] = await Promise.all([
      commands.listExamples(id),
      commands.listMisfires(id),
    ]);
    const source = "You said that it was chosen by mistake";
    return [
      ...examples.map((example) => ({ ...example, fits: true, source: SOURCES[example.source] })),
      ...misfires.map((misfire) => ({ ...misfire, fits: false, source })),
    ].toSorted((a, b) => b.createdAt - a.createdAt);
  }

  async function forget({ id, fits }: Case) {
    await deleteWithUndo(
      { kind: fits ? "example" : "misfire", id },
      "Forgot the request",
      cases.load,
    );
    await cases.load();
  }

  async function makeTest({ text, fits }: Case) {
    await tests.put({ query: text, shouldTrigger: fits });
    if (playbook.visibility === "public") {
      toasts.show("This playbook is shared. When you save, your team can read this request too");
    }
  }
</script>

<Group
  title="Learned from chat"
  note="These stay on your own devices, and are not shared or exported."
>
  {#snippet aside()}
    {#if shown.length > FIRST}
      <Button size="small" variant="ghost" onclick={() => (all = !all)}>
        {all ? "Show fewer" : `Show all ${shown.length}`}
      </Button>
    {/if}
  {/snippet}
  {#if cases.failure}
    <Notice tone="danger">The examples did not load. {cases.failure.message}</Notice>
  {/if}
  <Rows>
    {#each all ? shown : shown.slice(0, FIRST) as learned (learned.id)}
      {const Glyph = $derived(learned.fits ? GraduationCap : ThumbsDown)}
      <li>
        <Glyph size={15} color="var(--text-muted)" />
        <div class="words">
          <p class="text" dir="auto">{learned.text}</p>
          <p class="source muted">{learned.source} · {formatAgo(learned.createdAt)}</p>
        </div>
        {#if !readOnly}
          <Button size="small" onclick={() => toasts.attempt(() => makeTest(learned))}>
            Make it a test
          </Button>
        {/if}
        <IconButton size="small" icon={X} label="Forget" onclick={() => forget(learned)} />
      </li>
    {:else}
      {#if cases.value}
        <li class="muted">
          Nothing yet. When you run this playbook by name, or say that it should have been chosen,
          the request is remembered here. That helps similar requests find it.
        </li>
      {/if}
    {/each}
  </Rows>
</Group>

<style>
  li {
    display: flex;
    align-items: center;
    gap: 10px;
    padding: var(--space-2) 6px var(--space-2) var(--space-3);
  }

  li + li {
    border-top: 1px solid var(--border);
  }

  .words {
    flex: 1;
    min-width: 0;
  }

  .text {
    display: -webkit-box;
    overflow: hidden;
    overflow-wrap: anywhere;
    -webkit-box-orient: vertical;
    -webkit-line-clamp: 3;
    line-clamp: 3;
  }

  .source {
    font-size: var(--text-sm);
  }
</style>
