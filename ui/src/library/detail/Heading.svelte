<!-- @component The name, description and tags, set as a document's head and edited in place. -->
<script lang="ts">
  import OverrideNotes from "../overrides/OverrideNotes.svelte";
  import { autosize, isComposing, isShortcut } from "../../shared";
  import SharingNotes from "../sharing/detail/SharingNotes.svelte";
  import LinkedFolderNote from "./LinkedFolderNote.svelte";
  import type { Editor } from "../editor.svelte";
  import type { Library } from "../library.svelte";
  import TagEditor from "./TagEditor.svelte";

  interface Props {
    editor: Editor;
    library: Library;
    /** Enter was pressed in the last field. */
    ondone: () => void;
  }

  let { editor, library, ondone }: Props = $props();

  const id = $props.id();
  let nameField: HTMLInputElement;
  let descriptionField: HTMLTextAreaElement;

  const nameProblem = $derived(problemOf("name"));
  const descriptionProblem = $derived(problemOf("description"));

  export function focus(field: "name" | "description"): void {
    (field === "name" ? nameField : descriptionField).focus();
  }

  function problemOf(field: "name" | "description") {
    const own = editor.problems.filter((problem) => problem.field === field);
    return own.find(({ severity }) => severity === "error") ?? own[0];
  }

  function onEnter(next: () => void) {
    return (event: KeyboardEvent) => {
      if (!isShortcut(event, "Enter") || isComposing(event)) return;
      event.preventDefault();
      next();
    };
  }
</script>

<div class={["heading", { fixed: editor.readOnly }]}>
  <div class={["field", "name", { invalid: nameProblem?.severity === "error" }]}>
    <span aria-hidden="true">/</span>
    <input
      bind:this={nameField}
      bind:value={() => editor.draft.name, (name) => editor.change({ name })}
      dir="auto"
      placeholder="playbook-name"
      autocomplete="off"
      spellcheck="false"
      readonly={editor.readOnly}
      aria-label="Name"
      aria-invalid={nameProblem?.severity === "error"}
      aria-describedby={nameProblem && `${id}-name`}
      onkeydown={onEnter(() => focus("description"))}
    />
  </div>
  {#if nameProblem}
    <p id="{id}-name" class={nameProblem.severity} role="alert">{nameProblem.message}</p>
  {/if}

  <textarea
    bind:this={descriptionField}
    bind:value={() => editor.draft.description, (description) => editor.change({ description })}
    class={["field", { invalid: descriptionProblem?.severity === "error" }]}
    rows="1"
    dir="auto"
    placeholder="Add a description"
    readonly={editor.readOnly}
    aria-label="Description"
    aria-invalid={descriptionProblem?.severity === "error"}
    aria-describedby="{id}-description"
    onkeydown={onEnter(ondone)}
    {@attach autosize(() => editor.draft.description)}></textarea>
  <p id="{id}-description" class={descriptionProblem?.severity ?? "hint"} hidden={editor.added}>
    {descriptionProblem?.message ??
      "Say what it does and when to use it. The agent picks playbooks by their descriptions."}
  </p>

  {#if editor.playbook && !editor.trashed}
    <TagEditor playbook={editor.playbook} knownTags={library.tags} />
    <LinkedFolderNote playbook={editor.id} />
    <OverrideNotes playbook={editor.playbook} written={editor.saved?.description} />
    <SharingNotes
      playbook={editor.playbook}
      namesakes={library.namesakesOf(editor.playbook)}
      unsaved={editor.dirty}
    />
  {/if}
</div>

<style>
  .heading {
    display: flex;
    flex: none;
    flex-direction: column;
    gap: 2px;
    padding: var(--space-2) var(--gutter) var(--space-3);
  }

  .field {
    margin: 0 calc(-1 * var(--space-2));
    padding: var(--space-1) var(--space-2);
    border-radius: var(--radius);
    outline: none;
    transition: box-shadow var(--quick);
  }

  :where(:not(.fixed)) > .field:hover {
    box-shadow: 0 0 0 1px var(--border);
  }

  .field:focus-within {
    box-shadow:
      0 0 0 1px var(--accent-text),
      0 0 0 4px var(--accent-soft);
  }

  .field.invalid {
    box-shadow: 0 0 0 1px var(--danger);
  }

  .field.invalid:focus-within {
    box-shadow:
      0 0 0 1px var(--danger),
      0 0 0 4px var(--danger-soft);
  }

  .name {
    display: flex;
    gap: 3px;
    font-size: var(--text-title);
    font-weight: 650;
    letter-spacing: -0.02em;
    line-height: 1.3;
  }

  .name span {
    color: var(--text-muted);
    font-weight: 400;
  }

  input {
    flex: 1;
    min-width: 0;
    outline: none;
    letter-spacing: inherit;
    text-overflow: ellipsis;
  }

  textarea {
    max-height: 113px;
    color: var(--text-soft);
    font-size: var(--text-lg);
    resize: none;
  }

  p {
    padding: 2px 0;
    font-size: var(--text-sm);
    overflow-wrap: anywhere;
  }

  .hint {
    color: var(--text-muted);
    font-size: var(--text-xs);
  }

  .warning {
    color: var(--warning);
  }

  .error {
    color: var(--danger);
  }

  @media (max-height: 700px) {
    .heading {
      padding-block: 0 var(--space-1);
    }

    textarea {
      max-height: 50px;
    }
  }
</style>
