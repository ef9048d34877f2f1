<!-- @component The files beside SKILL.md. Every change here is part of the draft until Save. -->
<script lang="ts">
  import FileIcon from "@lucide/svelte/icons/file";
  import FilePlus from "@lucide/svelte/icons/file-plus";
  import FileTerminal from "@lucide/svelte/icons/file-terminal";
  import Files from "@lucide/svelte/icons/files";
  import Paperclip from "@lucide/svelte/icons/paperclip";
  import Pencil from "@lucide/svelte/icons/pencil";
  import Trash2 from "@lucide/svelte/icons/trash-2";
  import TriangleAlert from "@lucide/svelte/icons/triangle-alert";
  import { tick } from "svelte";
  import { commands, type DraftFile } from "../../api";
  import { Button, EmptyState, IconButton, Switch, VirtualList } from "../../shared";
  import { removeFile } from "../actions";
  import { freePath } from "../drafts";
  import type { Editor } from "../editor.svelte";
  import type { Library } from "../library.svelte";
  import FileContent from "./FileContent.svelte";
  import LeftOut from "./LeftOut.svelte";
  import PathDialog from "./PathDialog.svelte";
  import SidePanes from "./SidePanes.svelte";

  let { library, editor }: { library: Library; editor: Editor } = $props();

  let chosen = $state<string | null>(null);
  let asking = $state<"new" | "rename" | null>(null);
  let content = $state<FileContent>();

  const files = $derived(editor.draft.files);
  const file = $derived(files.find(({ path }) => path === chosen) ?? files[0]);
  const path = $derived(file?.path);
  const problems = $derived(editor.problems.filter(({ field }) => field === "file"));

  export async function reveal(path: string, line: number | null): Promise<void> {
    chosen = path;
    await tick();
    await content?.focus(line);
  }

  function add(added: DraftFile) {
    chosen = freePath(added.path, editor.draft.files);
    editor.change({ files: [...editor.draft.files, { ...added, path: chosen }] });
  }

  function update(patch: Partial<DraftFile>) {
    const changed = files.map((each) => (each === file ? { ...each, ...patch } : each));
    chosen = patch.path ?? chosen;
    editor.change({ files: changed });
  }

  async function addFromDisk() {
    for (const source of await commands.pickPaths("files")) {
      const path = source.split(/[\\/]/).at(-1) ?? source;
      add({ path, executable: false, content: { kind: "disk", source } });
    }
  }

  function onpath(path: string) {
    if (asking === "rename") update({ path });
    else add({ path, executable: false, content: { kind: "text", text: "" } });
    asking = null;
  }
</script>

{#snippet adders(variant: "secondary" | "ghost", size: "medium" | "small")}
  {#if !editor.readOnly}
    <Button {variant} {size} icon={FilePlus} onclick={() => (asking = "new")}>New file</Button>
    <Button {variant} {size} icon={Paperclip} onclick={addFromDisk}>Add a file…</Button>
  {/if}
{/snippet}

{#key editor.id}<LeftOut {editor} onadd={add} />{/key}
{#if file}
  <SidePanes>
    {#snippet side()}
      <VirtualList
        label="Files"
        items={files}
        key={(each) => each.path}
        rowHeight={30}
        current={file.path}
        onselect={(each) => (chosen = each.path)}
      >
        {#snippet row(each)}
          {const Glyph = $derived(each.executable ? FileTerminal : FileIcon)}
          {#if problems.some((problem) => problem.path === each.path)}
            <TriangleAlert size={14} color="var(--warning)" role="img" aria-label="Has a problem" />
          {:else}
            <Glyph size={14} color="var(--text-muted)" />
          {/if}
          <span class="truncate" dir="auto" title={each.path}>{each.path}</span>
        {/snippet}
      </VirtualList>
      <div class="adders">{@render adders("ghost", "small")}</div>
    {/snippet}
    {#snippet toolbar()}
      <code class="truncate" dir="auto">{file.path}</code>
      {#if !editor.readOnly}
        <Switch
          label="Can run as a program"
          bind:checked={() => file.executable, (executable) => update({ executable })}
        />
        <div>
          <IconButton icon={Pencil} label="Rename the file" onclick={() => (asking = "rename")} />
          <IconButton
            icon={Trash2}
            label="Remove the file"
            onclick={() => removeFile(library, editor, file)}
          />
        </div>
      {/if}
    {/snippet}
    {#key path}
      <FileContent
        bind:this={content}
        {file}
        problems={problems.filter((problem) => problem.path === path)}
        readOnly={editor.readOnly}
        onchange={(text) => update({ content: { kind: "text", text } })}
      />
    {/key}
  </SidePanes>
{:else}
  <EmptyState
    icon={Files}
    title="No files yet"
    text="Add a template, an example or a script that the text refers to. The agent reads a file only when it needs it."
  >
    {@render adders("secondary", "medium")}
  </EmptyState>
{/if}

{#if asking}
  <PathDialog
    {files}
    renaming={asking === "rename" ? file : undefined}
    onsubmit={onpath}
    onclose={() => (asking = null)}
  />
{/if}

<style>
  .adders {
    display: flex;
    flex-wrap: wrap;
    padding: var(--space-2);
  }

  code {
    flex: 1;
  }

  code ~ div {
    display: flex;
  }
</style>
