<!-- @component A playbook's name, edited in place inside the sentence that says what it is for. -->
<script lang="ts">
  import Pencil from "@lucide/svelte/icons/pencil";
  import { IconButton } from "../../shared";
  import type { Editor } from "../editor.svelte";

  interface Props {
    editor: Editor;
    invalid: boolean;
    /** The id of what is said about a problem with it. */
    describedBy: string | undefined;
    onkeydown: (event: KeyboardEvent) => void;
  }

  let { editor, invalid, describedBy, onkeydown }: Props = $props();

  const EXAMPLE = "weekly-report";

  let field: HTMLInputElement;
  /** The field's text until it is left or saved. A name that changed under the cursor could not be typed. */
  let typed = $derived.by((): string | null => {
    void editor.saved;
    return null;
  });
  /** Whether the name had to differ from what was typed. */
  let isAltered = $state(false);

  const { playbook } = $derived(editor);
  const shown = $derived(typed ?? editor.name);
  const placeholder = $derived(editor.name || EXAMPLE);
  /** Its owner's name, where that is needed to tell it from another. */
  const prefix = $derived(playbook?.callName.slice(0, playbook.callName.lastIndexOf("/") + 1));
  const runsByName = $derived(
    ["both", "manual"].includes(editor.draft.invocation) &&
      (!playbook ||
        (playbook.enabled &&
          !playbook.withdrawn &&
          !editor.trashed &&
          playbook.surfaces.includes("desktop"))),
  );

  export function focus(): void {
    field.focus();
    field.select();
  }

  async function rename(text: string) {
    typed = text;
    await editor.rename(text);
    // A hyphen at the end is only waiting for the next word.
    isAltered = editor.name !== text.replace(/-$/, "");
  }
</script>

<div class="line">
  <span>{runsByName ? "Type" : "Its name is"}</span>
  <span class={["name", { invalid }]}>
    <span aria-hidden="true">/{prefix}</span>
    <span class="sizer">
      <span class="copy">{shown || placeholder}</span>
      <input
        bind:this={field}
        bind:value={() => shown, rename}
        {placeholder}
        dir="auto"
        autocomplete="off"
        spellcheck="false"
        readonly={editor.readOnly}
        aria-label="Name"
        aria-invalid={invalid}
        aria-describedby={describedBy}
        onblur={() => (typed = null)}
        {onkeydown}
      />
    </span>
  </span>
  {#if typed && isAltered}
    <span class="truncate">becomes /{editor.name}</span>
  {:else if runsByName}
    <span>in chat to run it</span>
  {/if}
  {#if !editor.readOnly}
    <!-- The keyboard reaches the field itself. -->
    <IconButton
      size="small"
      icon={Pencil}
      label="Change the name"
      shortcut="F2"
      tabindex={-1}
      onclick={focus}
    />
  {/if}
</div>

<style>
  .line {
    display: flex;
    align-items: center;
    gap: var(--space-1);
    min-width: 0;
    height: 24px;
    color: var(--text-muted);
    font-size: var(--text-sm);
    white-space: nowrap;
  }

  .name {
    display: flex;
    min-width: 0;
    padding: 1px 5px;
    border-radius: var(--radius-small);
    background: var(--bg-hover);
    color: var(--text-soft);
    font-weight: 500;
  }

  .name:focus-within {
    box-shadow:
      0 0 0 1px var(--accent-text),
      0 0 0 4px var(--accent-soft);
  }

  .name.invalid {
    box-shadow: 0 0 0 1px var(--danger);
  }

  .name.invalid:focus-within {
    box-shadow:
      0 0 0 1px var(--danger),
      0 0 0 4px var(--danger-soft);
  }

  /* WebKit lacks `field-sizing`, so an unseen copy of the text gives the field its width. */
  .sizer {
    position: relative;
    overflow: hidden;
  }

  .copy {
    padding-right: 2px;
    visibility: hidden;
    white-space: pre;
  }

  input {
    position: absolute;
    inset: 0;
    width: 100%;
    padding: 0;
    outline: none;
    text-overflow: ellipsis;
  }
</style>
