<!-- @component What to paste into another agent, so that it starts `playbook mcp`. -->
<script lang="ts">
  import type { McpSnippet } from "../../api";
  import CodeBlock from "../../shared/markdown/CodeBlock.svelte";
  import { Button, Dialog, Notice } from "../../shared";

  interface Props {
    title: string;
    snippets: McpSnippet[];
    hasCommand: boolean;
    onclose: () => void;
  }

  let { title, snippets, hasCommand, onclose }: Props = $props();
</script>

<Dialog
  title="Connect {title}"
  description="Over MCP it finds and loads your playbooks, and has each as a slash command. It can propose a change, but writes nothing."
  size="medium"
  {onclose}
>
  {#if !hasCommand}
    <Notice tone="warning">
      The <code>playbook</code> command was not found. Install it first, or put its whole path below.
    </Notice>
  {/if}
  {#each snippets as { instruction, language, text } (instruction)}
    <div>
      <p>{instruction}</p>
      <CodeBlock code={text} {language} />
    </div>
  {/each}
  {#snippet footer()}<Button onclick={onclose}>Done</Button>{/snippet}
</Dialog>

<style>
  div {
    display: flex;
    flex-direction: column;
    gap: var(--space-2);
  }
</style>
