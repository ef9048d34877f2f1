<!-- @component The title, name, description and tags, set as a document's head and edited in place. -->
<script lang="ts">
  import Plus from "@lucide/svelte/icons/plus";
  import { tick, untrack } from "svelte";
  import { commands } from "../../api";
  import { autosize, Button, clip, isComposing, isShortcut, watch } from "../../shared";
  import type { Editor } from "../editor.svelte";
  import type { Library } from "../library.svelte";
  import OverrideNotes from "../overrides/OverrideNotes.svelte";
  import SharingNotes from "../sharing/detail/SharingNotes.svelte";
  import LinkedFolderNote from "./LinkedFolderNote.svelte";
  import NameLine from "./NameLine.svelte";
  import type { Part } from "./parts";
  import ScheduleNotes from "./ScheduleNotes.svelte";
  import TagEditor from "./TagEditor.svelte";
  import { watchOtherTitle } from "./title.svelte";

  interface Props {
    editor: Editor;
    library: Library;
    /** Enter was pressed in a field. */
    ondone: () => void;
    onshow: (part: Part) => void;
  }

  let { editor, library, ondone, onshow }: Props = $props();

  const id = $props.id();
  let titleField: HTMLInputElement;
  let nameLine: NameLine;
  let descriptionField: HTMLTextAreaElement;
  // What is said about a field stays once it was entered, or the tabs would move under a click.
  let entered = $state({ title: false, description: false });

  const { playbook, draft, saved } = $derived(editor);
  const overrides = watch(
    () => (playbook && !editor.trashed ? editor.id : null),
    commands.overrides,
    { topics: ["library"] },
  );
  const otherTitle = $derived.by(
    watchOtherTitle(
      untrack(() => editor),
      () => overrides.value,
    ),
  );
  const title = $derived(otherTitle?.text ?? draft.title ?? saved?.title ?? "");
  const nameProblem = $derived(problemOf("name"));
  const descriptionProblem = $derived(problemOf("description"));
  /** A new playbook asks for a title and its text, and nothing else. */
  const hasDescription = $derived(Boolean(playbook || draft.description || entered.description));
  const isOverridden = $derived((overrides.value?.description.layer ?? "author") !== "author");
  /** The words from its text that are used for want of a description. */
  const standIn = $derived(saved?.description === "" && !isOverridden && playbook?.description);
  const shortStandIn = $derived.by(() => {
    const start = clip(standIn || "", 160);
    return standIn && start !== standIn ? `${start.trimEnd()}…` : start;
  });
  const hint = $derived.by(() => {
    if (editor.readOnly) return null;
    if (standIn && !draft.description) {
      return "These words come from the text. A description of when to use it helps the agent choose it.";
    }
    return entered.description
      ? "Say what it does and when to use it. The agent chooses playbooks by their descriptions."
      : null;
  });

  export async function focus(field: "title" | "name" | "description"): Promise<void> {
    if (field === "name") return nameLine.focus();
    if (field === "title") return titleField.focus();
    entered.description = true;
    await tick();
    descriptionField.focus();
  }

  function problemOf(field: "name" | "description") {
    const own = editor.problems.filter((problem) => problem.field === field);
    return own.find(({ severity }) => severity === "error") ?? own[0];
  }

  function onkeydown(event: KeyboardEvent) {
    if (!isShortcut(event, "Enter") || isComposing(event)) return;
    event.preventDefault();
    ondone();
  }
</script>

<div class={["heading", { fixed: editor.readOnly }]}>
  <input
    bind:this={titleField}
    bind:value={() => title, (title) => editor.change({ title })}
    class={["field", "title", { named: draft.name }]}
    dir="auto"
    placeholder={draft.name || "Title, such as Weekly report"}
    autocomplete="off"
    readonly={editor.readOnly || otherTitle !== null}
    aria-label="Title"
    aria-describedby={nameProblem && `${id}-name`}
    onfocus={() => (entered.title = true)}
    {onkeydown}
  />
  <div class="under">
    <NameLine
      bind:this={nameLine}
      {editor}
      invalid={nameProblem?.severity === "error" && editor.name !== ""}
      describedBy={nameProblem && `${id}-name`}
      {onkeydown}
    />
    {#if !hasDescription}
      <Button size="small" variant="ghost" icon={Plus} onclick={() => focus("description")}>
        Add a description
      </Button>
    {/if}
  </div>
  {#if nameProblem}
    <p id="{id}-name" class={nameProblem.severity} role="alert">{nameProblem.message}</p>
  {/if}

  <textarea
    bind:this={descriptionField}
    bind:value={() => draft.description, (description) => editor.change({ description })}
    class={["field", { invalid: descriptionProblem?.severity === "error" }]}
    hidden={!hasDescription}
    rows="1"
    dir="auto"
    placeholder={shortStandIn || "Add a description"}
    readonly={editor.readOnly}
    aria-label="Description"
    aria-invalid={descriptionProblem?.severity === "error"}
    aria-describedby="{id}-description"
    onfocus={() => (entered.description = true)}
    {onkeydown}
    {@attach autosize(() => draft.description || shortStandIn)}></textarea>
  <p
    id="{id}-description"
    class={descriptionProblem?.severity ?? "hint"}
    hidden={!descriptionProblem && !hint}
  >
    {descriptionProblem?.message ?? hint}
  </p>

  {#if playbook && !editor.trashed}
    <TagEditor {playbook} knownTags={library.tags} />
    <ScheduleNotes playbook={editor.id} />
    <LinkedFolderNote playbook={editor.id} />
  {/if}
  {#if !editor.trashed}
    <OverrideNotes
      {playbook}
      overrides={overrides.value}
      titleInSteps={otherTitle?.layer === "author" && entered.title && !editor.readOnly}
      {onshow}
    />
  {/if}
  {#if playbook && !editor.trashed}
    <SharingNotes {playbook} namesakes={library.namesakesOf(playbook)} unsaved={editor.dirty} />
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

  .title {
    font-size: var(--text-title);
    font-weight: 650;
    letter-spacing: -0.02em;
    line-height: 1.3;
    text-overflow: ellipsis;
  }

  /* Without a title, the name stands in its place. */
  .named:not(:focus)::placeholder {
    color: var(--text);
  }

  .under {
    display: flex;
    align-items: center;
    justify-content: space-between;
    gap: var(--space-2);
    margin-top: 2px;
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
