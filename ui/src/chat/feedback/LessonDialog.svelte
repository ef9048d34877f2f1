<!-- @component Takes what was wrong with an answer, as a lesson for its playbook. -->
<script lang="ts">
  import { commands, errorOf, type UsedPlaybook } from "../../api";
  import { Button, Dialog, Notice, TextArea, toasts } from "../../shared";
  import PlaybookField, { type Picked } from "./PlaybookField.svelte";

  interface Props {
    turn: string;
    used: UsedPlaybook | undefined;
    /** What the note starts as. */
    text: string;
    onkept?: () => void;
    onclose: () => void;
  }

  let { turn, used, text, onkept, onclose }: Props = $props();

  let note = $derived(text);
  // svelte-ignore state_referenced_locally
  let picked = $state<Picked | null>(used ? { id: used.playbook, name: used.name } : null);
  let refusal = $state<string | null>(null);

  async function keep() {
    if (!picked) return;
    try {
      await commands.addLesson(picked.id, turn, note);
      toasts.show(`Kept as a lesson for ${picked.name}`);
      onkept?.();
      onclose();
    } catch (thrown) {
      refusal = errorOf(thrown).message;
    }
  }
</script>

<Dialog
  title="What should have been different?"
  description="Your note is kept on this device as a lesson. The playbook does not change until you choose Improve, in its Test tab under Answers."
  {onclose}
>
  <TextArea
    hideLabel
    label="Lesson"
    placeholder="Such as: always give the order number first"
    bind:value={note}
  />
  <PlaybookField bind:picked />
  {#if refusal}<Notice tone="danger">{refusal}</Notice>{/if}
  {#snippet footer()}
    <Button variant="ghost" onclick={onclose}>Cancel</Button>
    <Button variant="primary" disabled={!picked || !note.trim()} onclick={keep}>
      Keep the lesson
    </Button>
  {/snippet}
</Dialog>
