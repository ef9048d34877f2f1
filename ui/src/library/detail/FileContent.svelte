<script lang="ts">
  import FileArchive from "@lucide/svelte/icons/file-archive";
  import Paperclip from "@lucide/svelte/icons/paperclip";
  import { tick } from "svelte";
  import { commands, errorOf, type DraftFile, type Problem } from "../../api";
  import { EmptyState, FailureState, formatBytes, Notice } from "../../shared";
  import CodeEditor from "../code/CodeEditor.svelte";
  import { marksOf } from "../code/marks";

  interface Props {
    file: DraftFile;
    problems: Problem[];
    readOnly: boolean;
    onchange: (text: string) => void;
  }

  let { file, problems, readOnly, onchange }: Props = $props();

  let code = $state<CodeEditor>();
  /** Undefined while it loads, and null for a file that cannot be edited as text. */
  let text = $state<string | null>();
  let failure = $state<string | null>(null);
  let loading: Promise<void> | undefined;

  const { content } = $derived(file);

  // The last text stays up during a load, so the editor keeps its cursor when a save stores it.
  async function load(wanted: DraftFile["content"]) {
    failure = null;
    try {
      if (wanted.kind === "text") text = wanted.text;
      if (wanted.kind !== "stored") return;
      const stored = await commands.readStoredFile(wanted.hash);
      if (wanted === content) text = stored;
    } catch (thrown) {
      failure = errorOf(thrown).message;
    }
  }

  $effect(() => void (loading = load(content)));

  export async function focus(line: number | null): Promise<void> {
    await loading;
    await tick();
    await code?.focus(line);
  }
</script>

{#each problems.filter(({ line }) => line === null) as problem (problem)}
  <div>
    <Notice tone={problem.severity === "error" ? "danger" : "warning"}>{problem.message}</Notice>
  </div>
{/each}

{#if failure}
  <FailureState title="This file cannot be read" text={failure} onretry={() => load(content)} />
{:else if content.kind === "disk"}
  <EmptyState icon={Paperclip} title="This file is copied in when you save" text={content.source} />
{:else if typeof text === "string"}
  <CodeEditor
    bind:this={code}
    label="Text of the file"
    placeholder="This file is empty."
    markdown={/\.(md|markdown)$/i.test(file.path)}
    marks={marksOf(problems, "line")}
    {text}
    {readOnly}
    {onchange}
  />
{:else if text === null && content.kind === "stored"}
  <EmptyState
    icon={FileArchive}
    title={formatBytes(content.size)}
    text="This file is not text, or is too large to edit here. It stays with the playbook as it is."
  />
{:else}
  <EmptyState loading title="Loading the file" />
{/if}

<style>
  div {
    padding: var(--space-2) var(--space-4) 0;
  }
</style>
