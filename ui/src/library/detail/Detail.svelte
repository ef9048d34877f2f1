<!-- @component One playbook: its fields, its tabs, and a fixed footer. -->
<script lang="ts" module>
  type Tab =
    "instructions" | "steps" | "files" | "options" | "overrides" | "test" | "usage" | "history";

  // Shared by all playbooks, so that one can leaf through them as previews.
  let mode = $state<"write" | "preview">("write");
</script>

<script lang="ts">
  import { tick } from "svelte";
  import type { Problem } from "../../api";
  import CompareButton from "../compare/CompareButton.svelte";
  import DraftRivals from "./DraftRivals.svelte";
  import TestTab from "../test/TestTab.svelte";
  import UsageTab from "./UsageTab.svelte";
  import Markdown from "../../shared/markdown/Markdown.svelte";
  import OverridesTab from "../overrides/OverridesTab.svelte";
  import { isShortcut, Segmented, Tabs, type Option } from "../../shared";
  import { announce, duplicate, trash } from "../actions";
  import CodeEditor from "../code/CodeEditor.svelte";
  import { marksOf } from "../code/marks";
  import type { Editor } from "../editor.svelte";
  import type { Library } from "../library.svelte";
  import { takesShortcuts } from "../shortcuts";
  import ConflictDialog from "./ConflictDialog.svelte";
  import FilesTab from "./FilesTab.svelte";
  import Footer from "./Footer.svelte";
  import Heading from "./Heading.svelte";
  import HistoryTab from "./HistoryTab.svelte";
  import OptionsTab from "./OptionsTab.svelte";
  import Toolbar from "./Toolbar.svelte";

  let { library, editor, onback }: { library: Library; editor: Editor; onback: () => void } =
    $props();

  let tab = $state<Tab>("instructions");
  let heading: Heading;
  let body = $state<CodeEditor>();
  let files = $state<FilesTab>();
  let compare = $state<CompareButton>();

  const fileCount = $derived(editor.draft.files.length);
  const tabs: Option<Tab>[] = $derived([
    { value: "instructions", label: "Instructions" },
    { value: "steps", label: "Steps" },
    { value: "files", label: "Files", note: fileCount ? String(fileCount) : undefined },
    { value: "options", label: "Options" },
    { value: "overrides", label: "Overrides" },
    { value: "test", label: "Test" },
    { value: "usage", label: "Usage" },
    { value: "history", label: "History" },
  ]);
  const marks = $derived(marksOf(editor.problems, "bodyLine"));

  export function focusName(): void {
    mode = "write";
    heading.focus("name");
  }

  export async function focus(line: number | null = null): Promise<void> {
    tab = "instructions";
    mode = "write";
    await tick();
    await body?.focus(line);
  }

  async function goTo({ field, path, line, bodyLine }: Problem) {
    if (field === "name" || field === "description") return heading.focus(field);
    if (field === "body") return focus(bodyLine);
    if (field === "file") return reveal(path, line);
    tab = "options";
  }

  async function reveal(path: string, line: number | null) {
    tab = "files";
    await tick();
    await files?.reveal(path, line);
  }

  async function save() {
    if (editor.readOnly || (editor.saved && !editor.dirty)) return;
    announce(await editor.save());
    const error = editor.problems.find(({ severity }) => severity === "error");
    if (editor.failure && error) await goTo(error);
  }

  function togglePreview() {
    if (mode === "preview" || tab !== "instructions") void focus();
    else mode = "preview";
  }

  function onkeydown(event: KeyboardEvent) {
    if (!takesShortcuts(event)) return;
    if (isShortcut(event, "Mod+S")) void save();
    else if (isShortcut(event, "Mod+E")) togglePreview();
    else if (isShortcut(event, "F2")) heading.focus("name");
    else if (isShortcut(event, "Mod+D") && editor.playbook) void duplicate(library, editor.id);
    else return;
    event.preventDefault();
  }
</script>

<svelte:window {onkeydown} />

<section class="detail" aria-label="Playbook" onfocusout={() => editor.flush()}>
  <Toolbar {library} {editor} {onback} onrename={() => heading.focus("name")} />
  <Heading bind:this={heading} {editor} {library} ondone={() => focus()} />
  <Tabs label="Parts of the playbook" bind:value={tab} {tabs}>
    {#snippet aside()}
      {#if tab === "instructions"}
        <Segmented
          label="Show the instructions"
          value={mode}
          options={[
            { value: "write", label: editor.readOnly ? "Source" : "Write" },
            { value: "preview", label: "Preview" },
          ]}
          onchange={(chosen) => (mode = chosen)}
        />
      {:else if tab === "test" || tab === "history"}
        <CompareButton bind:this={compare} {editor} revisions={tab === "history"} />
      {/if}
    {/snippet}
    <!-- Hidden rather than removed, which would lose the cursor and the undo history. -->
    <div class="body" hidden={tab !== "instructions" || mode !== "write"}>
      <CodeEditor
        bind:this={body}
        markdown
        label="Instructions"
        placeholder="Write the instructions in Markdown. $ARGUMENTS stands for the text after /name."
        text={editor.draft.body}
        readOnly={editor.readOnly}
        {marks}
        onchange={(body) => editor.change({ body })}
      />
    </div>
    {#if tab === "steps"}
      {#await import("../plan/StepsTab.svelte") then { default: StepsTab }}
        <StepsTab {editor} onsource={(path) => reveal(path, null)} />
      {/await}
    {:else if tab === "files"}
      <FilesTab bind:this={files} {library} {editor} />
    {:else if tab === "options"}
      <OptionsTab {editor} />
    {:else if tab === "overrides"}
      <OverridesTab playbook={editor.trashed ? null : editor.playbook} />
    {:else if tab === "test"}
      <TestTab {editor} oncompare={(request) => compare?.open(request)} onproblem={goTo} />
    {:else if tab === "usage"}
      <UsageTab playbook={editor.id} />
    {:else if tab === "history"}
      <HistoryTab {editor} />
    {:else if mode === "preview"}
      <!-- A region that scrolls must be reachable by keyboard. -->
      <!-- svelte-ignore a11y_no_noninteractive_tabindex -->
      <section class="preview" tabindex="0" aria-label="Preview">
        {#if editor.draft.body.trim()}
          <Markdown text={editor.draft.body} />
        {:else}
          <p class="muted">There are no instructions yet.</p>
        {/if}
      </section>
    {/if}
  </Tabs>
  <DraftRivals {editor} always={tab === "test"} />
  <Footer
    {library}
    {editor}
    onsave={save}
    ondelete={() => trash(library, [editor.id]).then(onback)}
    onproblem={goTo}
  />
</section>

{#if editor.conflict}
  <ConflictDialog {library} {editor} conflict={editor.conflict} />
{/if}

<style>
  .detail {
    /* Lines stay at a readable length in a wide window, while rules and scrollbars reach its edges. */
    --gutter: max(var(--space-5), (100cqw - 820px) / 2);
    display: flex;
    flex: 1;
    flex-direction: column;
    min-height: 0;
    container-type: inline-size;
  }

  .body {
    display: flex;
    flex: 1;
    flex-direction: column;
    min-height: 0;
  }

  .preview {
    flex: 1 1 0;
    padding: var(--space-4) var(--gutter) var(--space-6);
    overflow-y: auto;
    outline-offset: -2px;
  }
</style>
