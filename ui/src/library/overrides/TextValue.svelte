<!-- @component Text that is stored on Enter or on leaving the field. What is refused stays there to be mended. -->
<script lang="ts">
  import { errorOf } from "../../api";
  import { isComposing, isShortcut, TextArea } from "../../shared";

  interface Props {
    label: string;
    value: string | null;
    /** Rejects with why the text is refused. */
    onstore: (text: string) => Promise<unknown>;
  }

  let { label, value, onstore }: Props = $props();

  // Kept apart from `value`, so that a reload does not overwrite what is being typed.
  let typed = $state<string | null>(null);
  let error = $state<string | null>(null);

  async function store() {
    const text = typed;
    if (text === null) return;
    try {
      if (text !== (value ?? "")) await onstore(text);
      if (typed === text) typed = null;
      error = null;
    } catch (thrown) {
      error = errorOf(thrown).message;
    }
  }

  function onkeydown(event: KeyboardEvent) {
    if (isComposing(event)) return;
    if (isShortcut(event, "Enter")) void store();
    else if (isShortcut(event, "Escape") && typed !== null) typed = error = null;
    else return;
    event.preventDefault();
    event.stopPropagation();
  }
</script>

<TextArea
  {label}
  hideLabel
  rows={1}
  placeholder="None"
  {error}
  bind:value={() => typed ?? value ?? "", (text) => (typed = text)}
  onblur={store}
  {onkeydown}
/>
