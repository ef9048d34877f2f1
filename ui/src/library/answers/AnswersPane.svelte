<!-- @component A saved playbook's answer tests, their results, and its lessons. -->
<script lang="ts">
  import Play from "@lucide/svelte/icons/play";
  import Plus from "@lucide/svelte/icons/plus";
  import { untrack } from "svelte";
  import { commands, type Tried } from "../../api";
  import { Badge, Button, EmptyState, FailureState, navigation, Notice, watch } from "../../shared";
  import Group from "../../shared/Group.svelte";
  import { models } from "../../shared/models/models.svelte";
  import WorkProgress from "../../shared/tests/WorkProgress.svelte";
  import { describeUsage } from "../../shared/turn/trace/usage";
  import type { Editor } from "../editor.svelte";
  import CaseDialog from "./CaseDialog.svelte";
  import CaseList from "./CaseList.svelte";
  import ImproveButton from "./ImproveButton.svelte";
  import Lessons from "./Lessons.svelte";
  import RunOptions from "./RunOptions.svelte";
  import { testing } from "./testing.svelte";

  interface Props {
    editor: Editor;
    revision: string;
    onfile: (path: string) => void;
  }

  let { editor, revision, onfile }: Props = $props();

  const { id } = untrack(() => editor);
  const work = testing.runOf(id);
  /** The place of the test that is being edited, or "new". */
  let editing = $state<number | "new" | null>(null);

  const version: Tried = $derived(
    editor.dirty ? { kind: "draft", draft: editor.draft } : { kind: "revision", revision },
  );
  const asked = $derived(
    navigation.view === "library" ? { version, options: testing.options } : null,
  );
  const board = watch(
    () => asked,
    (it) => commands.testBoard(id, it.version, it.options),
    {
      topics: ["tests", "settings"],
    },
  );
  const cases = $derived(board.value?.cases ?? []);
  const model = $derived(models.settings?.choice);
  const cost = watch(
    () => (model && cases.length > 0 ? asked : null),
    (it) => commands.costOfTests(id, it.version, it.options),
    { topics: ["tests", "settings"] },
  );
  const passing = $derived(cases.filter(({ results }) => results[0]?.outcome === "passed").length);
  const unrun = $derived(cases.filter(({ results }) => !results[0]).length);
  const failure = $derived(
    work.failure ?? work.result?.stopped ?? work.result?.uncompared ?? cost.failure,
  );

  function run(only: string[]) {
    const [tried, options] = [version, { ...testing.options, only }];
    void work.run((job, report) => commands.runTests(id, tried, options, job, report));
  }

  $effect(() => void models.load());
</script>

{#if board.failure}
  <FailureState title="The answer tests did not load" text={board.failure.message}>
    {#if board.failure.code === "invalid-answer-tests"}
      <Button onclick={() => onfile("evals/evals.json")}>Open the file</Button>
    {:else}
      <Button onclick={board.load}>Try again</Button>
    {/if}
  </FailureState>
{:else if !board.value}
  <EmptyState loading title="Loading the answer tests" />
{:else}
  <!-- A region that scrolls must be reachable by keyboard. -->
  <!-- svelte-ignore a11y_no_noninteractive_tabindex -->
  <section class="answers" tabindex="0" aria-label="Answers">
    <Group
      title="Answer tests"
      note={cases.length > 0
        ? undefined
        : "A test asks the model a request and checks its answer. Add one here, or choose “Keep as a test” under a good answer in chat."}
    >
      {#snippet aside()}
        <div class="buttons">
          <span role="status">
            {#if unrun < cases.length}
              <Badge tone={passing === cases.length ? "success" : "warning"}>
                {passing} of {cases.length - unrun} pass{unrun > 0 ? `, ${unrun} not run` : ""}
              </Badge>
            {/if}
          </span>
          {#if !editor.readOnly}
            <Button size="small" icon={Plus} onclick={() => (editing = "new")}>Add a test…</Button>
          {/if}
          <ImproveButton {editor} part="instructions" />
        </div>
      {/snippet}
      {#if cases.length > 0 && models.settings}
        <div class="run">
          {#if model}
            <RunOptions
              {model}
              settings={models.settings}
              needsJudge={cases.some(
                (row) => row.case.inWords.length > 0 || row.case.rules.length === 0,
              )}
              disabled={work.progress !== null}
            />
          {/if}
          {#if work.progress}
            <WorkProgress progress={work.progress} onstop={work.stop} />
          {:else if model}
            {const used = $derived(work.result && describeUsage(work.result.usage))}
            <div class="start">
              <p class="muted">
                Answered by {models.name}, with no outside tools. {cost.value}
                {#if used}The last run used {used}.{/if}
              </p>
              <Button variant="primary" icon={Play} onclick={() => run([])}>Run the tests</Button>
            </div>
          {:else}
            <div class="start">
              <p class="muted">The tests need a model to answer them.</p>
              <Button onclick={() => navigation.openSettings("model")}>Set up a model</Button>
            </div>
          {/if}
        </div>
        {#if failure && failure.code !== "cancelled"}<Notice tone="danger">
            {failure.message}
          </Notice>{/if}
        {#if testing.against === "last-version" && board.value.sides.length === 1 && !board.stale}
          <Notice>No earlier version has other instructions or files to compare with.</Notice>
        {/if}
        <CaseList
          {editor}
          board={board.value}
          stale={board.stale}
          onrun={model && !work.progress ? (one) => run([one]) : undefined}
          onedit={(place) => (editing = place)}
        />
      {/if}
    </Group>
    <Lessons playbook={id} />
  </section>
{/if}
{#if editing !== null}
  {const place = $derived(editing === "new" ? null : editing)}
  <CaseDialog
    {editor}
    {place}
    row={place === null ? undefined : cases[place]}
    onclose={() => (editing = null)}
  />
{/if}

<style>
  .answers {
    display: flex;
    flex: 1 1 0;
    flex-direction: column;
    gap: 20px;
    padding: var(--space-4) var(--gutter) 20px;
    overflow-y: auto;
    outline-offset: -2px;
  }

  .buttons,
  .start {
    display: flex;
    flex: none;
    align-items: center;
    gap: var(--space-2);
  }

  .start p {
    flex: 1;
    font-size: var(--text-sm);
  }

  .run {
    display: grid;
    gap: var(--space-3);
    padding: var(--space-3);
    border: 1px solid var(--border);
    border-radius: 8px;
    background: var(--bg-pane);
  }
</style>
