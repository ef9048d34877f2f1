<script lang="ts">
  import { commands, type RecoveryWords } from "../../api";
  import { Button, Dialog, toasts } from "../../shared";

  interface Props {
    words: RecoveryWords;
    isNew: boolean;
    onclose: () => void;
  }

  let { words, isNew, onclose }: Props = $props();

  const copy = () =>
    toasts.attempt(async () => {
      await commands.copyText(words.words);
      toasts.show("Copied the words");
    });
</script>

<Dialog
  size="medium"
  title={isNew ? "Write down your recovery words" : "Your recovery words"}
  description="You type them on each device that you add. Anyone who has them and your synced files can read your playbooks, and nobody can recover them for you."
  {onclose}
>
  <ol aria-label="Recovery words">
    {#each words.words.split(" ") as word, at (at)}<li><code>{word}</code></li>{/each}
  </ol>
  {#snippet footer()}
    <Button onclick={copy}>Copy the words</Button>
    <Button variant="primary" onclick={onclose}>
      {isNew ? "I have written them down" : "Done"}
    </Button>
  {/snippet}
</Dialog>

<style>
  ol {
    display: grid;
    grid-template-columns: repeat(3, 1fr);
    gap: var(--space-2) var(--space-3);
    margin: 0;
    padding: var(--space-4);
    border: 1px solid var(--border);
    border-radius: 8px;
    color: var(--text-muted);
    list-style: decimal inside;
  }

  code {
    color: var(--text);
    font-size: var(--text-lg);
  }
</style>
