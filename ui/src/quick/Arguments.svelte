<!-- @component What a playbook is run on. Nothing is sent that is not in this field. -->
<script lang="ts">
  import { onMount, untrack } from "svelte";
  import { commands, type Playbook } from "../api";
  import ActionBar from "../shared/finder/ActionBar.svelte";
  import type { Action } from "../shared/finder/actions";
  import { isShortcut, plural } from "../shared";
  import { ArgumentForm } from "../shared/turn/argument-form.svelte";
  import ArgumentFields from "../shared/turn/ArgumentFields.svelte";
  import { Copier } from "./copier.svelte";
  import Heading from "./Heading.svelte";
  import type { Launcher } from "./launcher.svelte";

  let { launcher, playbook }: { launcher: Launcher; playbook: Playbook } = $props();

  const copier = new Copier();
  const form = new ArgumentForm({
    name: () => playbook.callName,
    text: () => launcher.arguments,
    write: (text) => (launcher.arguments = text),
  });
  const hasForm = $derived(form.fields.length > 0);
  let field: HTMLTextAreaElement;
  let frame = $state<HTMLElement>();

  const actions: Action[] = [
    {
      label: "Copy playbook",
      shortcut: "Mod+Shift+C",
      run: async () =>
        copier.copy(
          "Playbook",
          await commands.renderPlaybook(playbook.callName, launcher.arguments),
        ),
    },
    { label: "Use clipboard", shortcut: "Mod+V", run: takeClipboard },
    {
      label: "Run",
      shortcut: "Enter",
      run: () => form.written.then(() => launcher.send(playbook)),
    },
  ];

  onMount(() => {
    focus();
    field.select();
  });

  export function focus(): void {
    (frame?.querySelector<HTMLElement>("input, button") ?? field).focus();
  }

  // The form arrives a moment after the field, which has had the focus meanwhile.
  $effect(() => {
    if (frame && untrack(() => launcher.arguments) === "") focus();
  });

  async function takeClipboard() {
    const text = await commands.readClipboard();
    if (!text.trim()) throw new Error("The clipboard holds no text. Copy some, and try again.");
    const active = document.activeElement;
    const target = active instanceof HTMLInputElement ? active : field;
    const edit = { inputType: "insertFromPaste", bubbles: true };
    target.focus();
    // Announced as a paste is, so that it can be undone.
    target.dispatchEvent(new InputEvent("beforeinput", edit));
    const pasted = target === field ? text : text.trim().replaceAll(/\s*\n\s*/g, " ");
    target.setRangeText(pasted, target.selectionStart ?? 0, target.selectionEnd ?? 0, "end");
    target.dispatchEvent(new InputEvent("input", edit));
  }

  function onkeydown(event: KeyboardEvent) {
    if (isShortcut(event, "Backspace") && !event.repeat && launcher.arguments === "") {
      event.preventDefault();
      launcher.back();
    }
  }
</script>

<Heading title={playbook.callName} detail={playbook.description} onback={() => launcher.back()} />
{#if hasForm}<div bind:this={frame} class="form"><ArgumentFields {form} /></div>{/if}
<textarea
  bind:this={field}
  bind:value={launcher.arguments}
  aria-label="Details"
  placeholder={hasForm
    ? "Or type it all here"
    : (playbook.argumentHint ?? "Add anything that it needs, or just press Enter")}
  spellcheck="false"
  dir="auto"
  {onkeydown}></textarea>
<ActionBar {actions}>
  {#if copier.said}
    {copier.said}
  {:else if launcher.arguments.includes("\n")}
    {plural(launcher.arguments.trimEnd().split("\n").length, "line")} to send
  {/if}
</ActionBar>

<style>
  .form {
    padding: var(--space-2) 2px 0;
  }

  textarea {
    flex: 1;
    padding: var(--space-4) 18px;
    outline: none;
    font-size: var(--text-lg);
    line-height: 1.6;
    resize: none;
  }
</style>
