<!-- @component Requests that should and should not fire a playbook, checked as it is written. -->
<script lang="ts">
  import { untrack } from "svelte";
  import type { Problem } from "../../api";
  import type { Editor } from "../editor.svelte";
  import { Button, EmptyState, FailureState, Notice } from "../../shared";
  import ImproveButton from "../answers/ImproveButton.svelte";
  import Learned from "./Learned.svelte";
  import TestList from "./TestList.svelte";
  import { Tests } from "./tests.svelte";

  interface Props {
    editor: Editor;
    oncompare: (request: string) => void;
    /** Opens the place where a problem can be corrected. */
    onproblem: (problem: Problem) => void;
    onoptions: () => void;
  }

  let { editor, oncompare, onproblem, onoptions }: Props = $props();

  const tests = new Tests(untrack(() => editor));
  const { list, run } = tests;
  const { readOnly } = $derived(editor);
  const automatic = $derived(["both", "automatic"].includes(editor.draft.invocation));
  const problem = $derived(
    editor.problems.find(({ message }) => message === list.failure?.message),
  );
</script>

{#if list.failure}
  <FailureState title="The test requests did not load" text={list.failure.message}>
    {#if problem}
      <Button onclick={() => onproblem(problem)}>Open the file</Button>
    {:else}
      <Button onclick={list.load}>Try again</Button>
    {/if}
  </FailureState>
{:else if !list.value}
  <EmptyState loading title="Loading the test requests" />
{:else}
  <!-- A region that scrolls must be reachable by keyboard. -->
  <!-- svelte-ignore a11y_no_noninteractive_tabindex -->
  <section class="tests" tabindex="0" aria-label="Test requests">
    {#if !automatic}
      <Notice>
        The agent is not allowed to start this playbook, so it is never chosen for a request.
        {#snippet actions()}<Button size="small" onclick={onoptions}>Open Options</Button>{/snippet}
      </Notice>
    {:else if run.failure && !run.stale}
      <Notice tone="danger">The requests were not checked. {run.failure.message}</Notice>
    {/if}
    <TestList shouldTrigger {tests} {readOnly} {oncompare} />
    <TestList shouldTrigger={false} {tests} {readOnly} {oncompare} />
    {#if automatic && !readOnly && list.value.length > 0}
      <div><ImproveButton {editor} part="description" /></div>
    {/if}
    {#if editor.playbook}<Learned playbook={editor.playbook} {tests} {readOnly} />{/if}
    <p class="how muted">
      Test requests are saved, shared and exported with the playbook. They are checked on this
      device{run.value?.byMeaning === false
        ? ", by their words only until search by meaning is set up"
        : ""}. In chat, the model may choose differently.
    </p>
  </section>
{/if}

<style>
  .tests {
    display: flex;
    flex: 1 1 0;
    flex-direction: column;
    gap: 20px;
    padding: var(--space-4) var(--gutter) 20px;
    overflow-y: auto;
    outline-offset: -2px;
  }

  .how {
    font-size: var(--text-sm);
  }
</style>
