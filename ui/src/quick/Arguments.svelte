<!-- @component What a playbook is run on. Nothing is sent that is not in this field. -->
<script lang="ts">
  import { onMount } from "svelte";
  import { commands, type Playbook } from "../api";
  import ActionBar from "../shared/finder/ActionBar.svelte";
  import type { Action } from "../shared/finder/actions";
  import { isShortcut, plural } from "../shared";
  import { Copier } from "./copier.svelte";
  import Heading from "./Heading.svelte";
  import type { Launcher } from "./launcher.svelte";

  let { launcher, playbook }: { launcher: Launcher; playbook: Playbook } = $props();

  const copier = new Copier();
  let field: HTMLTextAreaElement;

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
    { label: "Run", shortcut: "Enter", run: () => launcher.send(playbook) },
  ];

  onMount(() => {
    focus();
    field.select();
  });

  export function focus(): void {
    field.focus();
  }

  async function takeClipboard() {
    const text = await commands.readClipboard();
    if (!text.trim()) throw new Error("The clipboard holds no text. Copy some, and try again.");
    field.setRangeText(text, field.selectionStart, field.selectionEnd, "end");
    launcher.arguments = field.value;
    focus();
  }

  function onkeydown(event: KeyboardEvent) {
    if (isShortcut(event, "Backspace") && !event.repeat && launcher.arguments === "") {
      event.preventDefault();
      launcher.back();
    }
  }
</script>

<Heading title={playbook.callName} detail={playbook.description} onback={() => launcher.back()} />
<textarea
  bind:this={field}
  bind:value={launcher.arguments}
  aria-label="Arguments"
  placeholder={playbook.argumentHint ?? "Add anything that it needs, or just press Enter"}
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
  textarea {
    flex: 1;
    padding: var(--space-4) 18px;
    outline: none;
    font-size: var(--text-lg);
    line-height: 1.6;
    resize: none;
  }
</style>
