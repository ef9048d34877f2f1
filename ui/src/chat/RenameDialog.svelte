<script lang="ts">
  import { untrack } from "svelte";
  import { commands, errorOf, type Conversation } from "../api";
  import { Button, Dialog, TextField } from "../shared";

  let { conversation, onclose }: { conversation: Conversation; onclose: () => void } = $props();

  const form = $props.id();
  let title = $state(untrack(() => conversation.title));
  let error = $state<string | null>(null);

  async function rename(event: SubmitEvent) {
    event.preventDefault();
    try {
      await commands.renameConversation(conversation.id, title);
      onclose();
    } catch (thrown) {
      error = errorOf(thrown).message;
    }
  }
</script>

<Dialog title="Rename conversation" {onclose}>
  <form id={form} onsubmit={rename}>
    <TextField
      label="Title"
      bind:value={title}
      {error}
      onfocus={(event) => event.currentTarget.select()}
    />
  </form>
  {#snippet footer()}
    <Button onclick={onclose}>Cancel</Button>
    <Button type="submit" {form} variant="primary" disabled={!title.trim()}>Rename</Button>
  {/snippet}
</Dialog>
