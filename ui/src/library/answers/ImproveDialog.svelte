<!-- @component Has the model propose an edit, and offers it with the scores before and after. -->
<script lang="ts">
  import { onDestroy } from "svelte";
  import { commands, type Improved, type Improvement, type ToImprove } from "../../api";
  import { Button, Dialog, DiffView, Notice, toasts, watch } from "../../shared";
  import { Work } from "../../shared/tests/work.svelte";
  import WorkProgress from "../../shared/tests/WorkProgress.svelte";
  import { describeUsage } from "../../shared/turn/trace/usage";
  import type { Editor } from "../editor.svelte";
  import { testing } from "./testing.svelte";

  let { editor, part, onclose }: { editor: Editor; part: ToImprove; onclose: () => void } =
    $props();

  const TEXTS: Record<ToImprove, string> = {
    instructions:
      "The model proposes a small edit from your lessons and some of the failing tests. All tests are run before and after.",
    description:
      "The model rewrites the description from some of the test requests that fail. All are checked before and after, with those of similar playbooks.",
  };

  // svelte-ignore state_referenced_locally
  const { draft } = editor;
  const { options } = testing;
  const work = new Work<Improvement>();
  const cost = watch(
    () => part,
    (it) => commands.costOfImproving(draft, it, options),
  );

  function start() {
    void work.run((job, report) => commands.improve(draft, part, options, job, report));
  }

  function use({ draft: { body, description } }: Improved) {
    const field = part === "description" ? "description" : "body";
    if (editor.draft[field] !== draft[field]) {
      toasts.error(
        new Error(
          "The playbook has changed meanwhile, so the edit was not made. Run Improve again.",
        ),
      );
      return;
    }
    editor.change(field === "body" ? { body } : { description });
    toasts.show("Made the edit. Save to keep it", {
      undo: () => editor.change({ [field]: draft[field] }),
    });
    onclose();
  }

  onDestroy(work.stop);
</script>

<Dialog
  size="medium"
  title="Improve the {part}"
  description="{TEXTS[part]} Nothing is saved until you save it."
  {onclose}
>
  {#if work.progress}
    <WorkProgress progress={work.progress} onstop={work.stop} />
  {:else if work.result}
    {const { better, message, edit, usage } = $derived(work.result)}
    <Notice tone={better ? "success" : "neutral"}>{message}</Notice>
    {#if edit}
      {#if edit.scores.length > 0}
        <table>
          <thead>
            <tr>
              <th>{part === "description" ? "Requests" : "Checks"} that pass</th><th>Before</th><th>
                After
              </th>
            </tr>
          </thead>
          <tbody>
            {#each edit.scores as { label, before, after, judged } (label)}
              <tr>
                <th scope="row">
                  {label}{#if judged}<span class="muted">, with a model as judge</span>{/if}
                </th>
                <td>{before.passed} of {before.of}</td>
                <td
                  class={{ up: after.passed > before.passed, down: after.passed < before.passed }}
                >
                  {after.passed} of {after.of}
                </td>
              </tr>
            {/each}
          </tbody>
        </table>
      {/if}
      {#if edit.why}<p dir="auto"><span class="muted">The model says:</span> {edit.why}</p>{/if}
      {#if editor.playbook?.visibility === "public"}
        <Notice tone="warning">
          This playbook is shared, so your team gets the edit when you save. See that it holds
          nothing private from your lessons or tests.
        </Notice>
      {/if}
      <DiffView files={edit.diff} />
    {/if}
    {#if describeUsage(usage)}<p class="muted">It used {describeUsage(usage)}.</p>{/if}
  {:else if cost.failure}
    <Notice>{cost.failure.message}</Notice>
  {:else}
    <p>{cost.value ?? "Working out the cost…"}</p>
  {/if}
  {#if work.failure}<Notice tone="danger">{work.failure.message}</Notice>{/if}
  {#snippet footer()}
    {const edit = $derived(work.result?.edit)}
    <Button variant="ghost" onclick={onclose}>{edit ? "Discard" : "Close"}</Button>
    {#if edit && work.result?.better}
      <Button variant="primary" onclick={() => use(edit)}>Use this edit</Button>
    {:else if edit}
      <Button onclick={() => use(edit)}>Use it anyway</Button>
    {:else if !work.result}
      <Button variant="primary" disabled={!cost.value || work.progress !== null} onclick={start}>
        Start
      </Button>
    {/if}
  {/snippet}
</Dialog>

<style>
  table {
    flex: none;
    border-collapse: collapse;
  }

  th,
  td {
    padding: 6px var(--space-3) 6px 0;
    border-bottom: 1px solid var(--border);
    font-weight: 400;
    text-align: start;
  }

  td {
    white-space: nowrap;
  }

  thead {
    color: var(--text-muted);
    font-size: var(--text-sm);
  }

  .up {
    color: var(--success);
    font-weight: 550;
  }

  .down {
    color: var(--danger);
    font-weight: 550;
  }
</style>
