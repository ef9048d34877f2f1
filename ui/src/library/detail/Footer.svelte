<script lang="ts">
  import ArchiveRestore from "@lucide/svelte/icons/archive-restore";
  import Trash2 from "@lucide/svelte/icons/trash-2";
  import TriangleAlert from "@lucide/svelte/icons/triangle-alert";
  import type { Code, Problem } from "../../api";
  import { Button, Notice, plural, Tooltip } from "../../shared";
  import AddedActions from "../sharing/detail/AddedActions.svelte";
  import { discard, duplicate, restore } from "../actions";
  import type { Editor } from "../editor.svelte";
  import type { Library } from "../library.svelte";
  import ProblemList from "./ProblemList.svelte";

  interface Props {
    library: Library;
    editor: Editor;
    onsave: () => void;
    ondelete: () => void;
    onproblem: (problem: Problem) => void;
  }

  let { library, editor, onsave, ondelete, onproblem }: Props = $props();
  let listing = $state(false);

  /** The failures that a field's own problem says already. */
  const FAULTS: Partial<Record<Problem["field"], Code[]>> = {
    name: ["invalid-name", "duplicate-name", "invalid-title"],
    description: ["not-text", "too-large"],
  };

  const problems = $derived(editor.problems);
  const blocked = $derived(problems.some(({ severity }) => severity === "error"));
  const saidUnderField = $derived(
    problems.some(
      ({ field, severity }) =>
        severity === "error" && FAULTS[field]?.some((code) => code === editor.failure?.code),
    ),
  );
</script>

{#if editor.failure && !saidUnderField}
  <div class="notice"><Notice tone="danger">Not saved. {editor.failure.message}</Notice></div>
{:else if editor.outdated && editor.dirty}
  <div class="notice">
    <Notice tone="warning">
      This playbook was changed elsewhere. Saving keeps both those changes and yours.
    </Notice>
  </div>
{/if}
{#if listing && problems.length > 0}
  <ProblemList {problems} onselect={onproblem} />
{/if}

<div class="footer">
  {#if editor.playbook && editor.added && !editor.trashed}
    <AddedActions
      playbook={editor.playbook}
      onremove={ondelete}
      oncopy={() => duplicate(library, editor.id)}
    />
  {:else if editor.trashed}
    <Button variant="danger" onclick={() => (library.purging = [editor.id])}>
      Erase for good…
    </Button>
    <span class="state">In the trash</span>
    <Button variant="primary" icon={ArchiveRestore} onclick={() => restore(library, [editor.id])}>
      Restore
    </Button>
  {:else}
    <Button variant="ghost" icon={Trash2} onclick={ondelete}>Delete</Button>
    {#if problems.length > 0}
      <Button variant="ghost" aria-expanded={listing} onclick={() => (listing = !listing)}>
        <TriangleAlert size={14} color="var(--{blocked ? 'danger' : 'warning'})" />
        {plural(problems.length, "problem")}
      </Button>
    {/if}
    <span class="state truncate" role="status">
      {#if editor.dirty}Unsaved changes{:else if editor.saved}Saved{/if}
    </span>
    {#if editor.dirty && editor.saved}
      <Button onclick={() => discard(library, editor)}>Discard</Button>
    {/if}
    <Tooltip text="Save" shortcut="Mod+S" side="top">
      {#snippet children(props)}
        <Button
          {...props}
          onclick={onsave}
          variant={editor.dirty ? "primary" : "secondary"}
          disabled={!editor.dirty}
          busy={editor.saving}
        >
          Save
        </Button>
      {/snippet}
    </Tooltip>
  {/if}
</div>

<style>
  .notice {
    padding: var(--space-2) var(--space-3);
  }

  .footer {
    display: flex;
    flex: none;
    align-items: center;
    gap: var(--space-2);
    height: var(--bar-height);
    padding: 0 var(--space-3);
    border-top: 1px solid var(--border);
  }

  .state {
    flex: 1;
    padding-right: var(--space-1);
    color: var(--text-muted);
    font-size: var(--text-sm);
    text-align: right;
  }
</style>
