<!-- @component A playbook's text, or in its place the preview, the steps or the options. -->
<script lang="ts">
  import ArrowLeft from "@lucide/svelte/icons/arrow-left";
  import { Button } from "../../shared";
  import Markdown from "../../shared/markdown/Markdown.svelte";
  import CodeEditor from "../code/CodeEditor.svelte";
  import { marksOf } from "../code/marks";
  import type { Editor } from "../editor.svelte";
  import StaleSteps from "../plan/StaleSteps.svelte";
  import Options from "./Options.svelte";
  import { inSteps, type Part } from "./parts";

  interface Props {
    editor: Editor;
    part: Part | null;
    preview: boolean;
    onback: () => void;
    /** The user wants the text of one of the playbook's files. */
    onsource: (path: string) => void;
  }

  let { editor, part, preview, onback, onsource }: Props = $props();

  const EXAMPLE = `Write what should be done, as you would for a new colleague. For example:

Turn my notes into a weekly report for my manager.
Use three headings: Done, Next week and Help needed.
Keep it under 200 words, and put the most important point first.`;

  let body = $state<CodeEditor>();
  let back = $state<HTMLElement>();
  const marks = $derived(marksOf(editor.problems, "bodyLine"));

  export async function focus(line: number | null): Promise<void> {
    await body?.focus(line);
  }
</script>

<!-- Hidden rather than removed, which would lose the cursor and the undo history. -->
<div class="body" hidden={editor.tab !== "write" || part !== null || preview}>
  <CodeEditor
    bind:this={body}
    markdown
    label="Instructions"
    placeholder={editor.readOnly ? "This playbook has no text." : EXAMPLE}
    text={editor.draft.body}
    readOnly={editor.readOnly}
    {marks}
    onchange={(body) => editor.change({ body })}
  />
</div>
{#if editor.tab === "write" && part}
  <div bind:this={back} class="back">
    <Button size="small" variant="ghost" icon={ArrowLeft} onclick={onback}>Back to the text</Button>
  </div>
  {#if inSteps(part)}
    {#await import("../plan/StepsForm.svelte") then { default: StepsForm }}
      <StepsForm {editor} {onsource} atTitle={part === "steps-title"} />
    {/await}
  {:else}
    <Options {editor} wanted={part} />
  {/if}
{:else if editor.tab === "write" && preview}
  <!-- A region that scrolls must be reachable by keyboard. -->
  <!-- svelte-ignore a11y_no_noninteractive_tabindex -->
  <section class="preview" tabindex="0" aria-label="Preview">
    {#if editor.draft.body.trim()}
      <Markdown text={editor.draft.body} />
    {:else}
      <p class="muted">There is no text yet.</p>
    {/if}
  </section>
{/if}
<!-- Below the text, which would otherwise jump while it is typed. -->
<StaleSteps
  {editor}
  shown={editor.tab === "write" && (part === null || inSteps(part))}
  ondone={() => (part ? back?.querySelector("button")?.focus() : focus(null))}
/>

<style>
  .body {
    display: flex;
    flex: 1;
    flex-direction: column;
    min-height: 0;
  }

  .back {
    padding: var(--space-2) calc(var(--gutter) - var(--space-2)) var(--space-1);
  }

  .preview {
    flex: 1 1 0;
    padding: var(--space-4) var(--gutter) var(--space-6);
    overflow-y: auto;
    outline-offset: -2px;
  }
</style>
