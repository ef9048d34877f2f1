<!-- @component Takes a note for a step, or a question about it for the agent. -->
<script lang="ts">
  import { Button, isComposing, isShortcut, TextArea, toasts } from "../../index";
  import { drafts, type RunActions } from "../actions.svelte";

  interface Props {
    actions: RunActions;
    index: number;
    kind: "note" | "question";
    onclosed: () => void;
  }

  let { actions, index, kind, onclosed }: Props = $props();

  const key = $derived(`${actions.id}:${index}:${kind}`);
  const text = $derived(drafts.get(key) ?? "");

  function close() {
    onclosed();
    actions.writing = null;
  }

  async function send() {
    const [words, draft] = [text, key];
    if (!words.trim()) return;
    const sending = toasts.attempt(() => actions.write(index, kind, words));
    drafts.delete(draft);
    close();
    if (!(await sending) && !drafts.get(draft)) drafts.set(draft, words);
  }

  function onkeydown(event: KeyboardEvent) {
    if (isComposing(event)) return;
    if (isShortcut(event, "Escape")) close();
    else if (isShortcut(event, "Enter")) void send();
    else return;
    event.preventDefault();
    event.stopPropagation();
  }

  function onpaste(event: ClipboardEvent) {
    if (!event.clipboardData?.getData("text/plain")) void actions.paste(index);
  }
</script>

<div class="writer">
  <TextArea
    label={kind === "note" ? `Note on step ${index + 1}` : `Question about step ${index + 1}`}
    hint={kind === "note"
      ? "You can also paste a screenshot, or drop a file."
      : "The agent reads the run so far. It only answers, and changes nothing."}
    {onkeydown}
    {onpaste}
    bind:value={() => text, (value) => drafts.set(key, value)}
    {@attach (field: HTMLElement) => field.focus()}
  />
  <div class="choices">
    <Button variant="primary" size="small" disabled={!text.trim()} onclick={send}>
      {kind === "note" ? "Add the note" : "Ask"}
    </Button>
    <Button variant="ghost" size="small" onclick={close}>Cancel</Button>
  </div>
</div>

<style>
  .writer {
    display: grid;
    gap: var(--space-2);
  }

  .choices {
    display: flex;
    gap: 6px;
  }
</style>
