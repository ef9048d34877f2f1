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
  description="Once connected with MCP, it can find and follow your playbooks, and you can type / there to run one. It can propose a change, but only you can save it."
  size="medium"
  {onclose}
>
  {#if !hasCommand}
    <Notice tone="warning">
      The <code>playbook</code> command was not found. Install it first, or replace its name below with
      the full path to it.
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
