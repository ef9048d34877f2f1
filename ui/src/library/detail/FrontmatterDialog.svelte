<script lang="ts">
  import { onMount, untrack } from "svelte";
  import { commands, errorOf, type Problem } from "../../api";
  import { Button, Dialog, Notice } from "../../shared";
  import CodeEditor from "../code/CodeEditor.svelte";
  import { marksOf } from "../code/marks";
  import type { Editor } from "../editor.svelte";

  interface Props {
    editor: Editor;
    frontmatter: string;
    problems: Problem[];
    onclose: () => void;
  }

  let { editor, frontmatter, problems, onclose }: Props = $props();

  let text = $state(untrack(() => frontmatter));
  let failure = $state<string | null>(null);
  let code = $state<CodeEditor>();

  onMount(() => void code?.focus());

  async function apply() {
    try {
      editor.change(await commands.withFrontmatter(editor.draft, text));
      onclose();
    } catch (thrown) {
      failure = errorOf(thrown).message;
    }
  }
</script>

<Dialog
  title="The settings at the top of SKILL.md"
  description="Your comments, and settings meant for other apps, are kept as you write them."
  size="medium"
  {onclose}
>
  <div class="frame">
    <CodeEditor
      bind:this={code}
      label="Settings as YAML"
      {text}
      marks={marksOf(problems, "line")}
      onchange={(typed) => (text = typed)}
    />
  </div>
  {#if failure}<Notice tone="danger">{failure}</Notice>{/if}
  {#snippet footer()}
    <Button onclick={onclose}>Cancel</Button>
    <Button variant="primary" onclick={apply}>Apply</Button>
  {/snippet}
</Dialog>

<style>
  .frame {
    display: flex;
    flex-direction: column;
    height: 320px;
    overflow: hidden;
    border: 1px solid var(--border-strong);
    border-radius: var(--radius);
  }

  .frame:focus-within {
    border-color: var(--accent-text);
  }
</style>
