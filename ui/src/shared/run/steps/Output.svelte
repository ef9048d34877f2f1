<!-- @component A tool's output, as the plain text that it is. A long one starts folded. -->
<script lang="ts">
  import CopyButton from "../../markdown/CopyButton.svelte";
  import { Button, plural } from "../../index";

  /** With `fromEnd`, the last lines show while it is folded: a command's news is there. */
  let { text, fromEnd = false }: { text: string; fromEnd?: boolean } = $props();

  const LINES = 12;
  const CHARACTERS = 2000;

  let open = $state(false);
  const whole = $derived(text.trimEnd());
  const lines = $derived(whole.split("\n"));
  const part = $derived(
    fromEnd
      ? lines.slice(-LINES).join("\n").slice(-CHARACTERS)
      : lines.slice(0, LINES).join("\n").slice(0, CHARACTERS),
  );
</script>

<div class="output">
  <pre>{open ? whole : part}</pre>
  <span class="copy"><CopyButton {text} label="Copy the output" /></span>
  {#if part !== whole}
    <div class="more">
      <Button variant="ghost" size="small" aria-expanded={open} onclick={() => (open = !open)}>
        {#if open}
          Show less
        {:else}
          Show all {lines.length > LINES ? plural(lines.length, "line") : "of it"}
        {/if}
      </Button>
    </div>
  {/if}
</div>

<style>
  .output {
    position: relative;
    border-radius: var(--radius);
    background: var(--bg-sunken);
  }

  pre {
    padding: var(--space-2) 36px var(--space-2) var(--space-3);
    cursor: auto;
    overflow-wrap: anywhere;
    white-space: pre-wrap;
  }

  .copy {
    position: absolute;
    inset: 5px 5px auto auto;
    opacity: 0;
    transition: opacity var(--quick);
  }

  .output:hover .copy,
  .copy:focus-within {
    opacity: 1;
  }

  .more {
    padding: 0 var(--space-1) var(--space-1);
  }
</style>
