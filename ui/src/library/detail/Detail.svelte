<!-- @component One playbook: its fields, its tabs, and a fixed footer. -->
<script lang="ts" module>
  // Shared by all playbooks, so that one can leaf through them as previews.
  let preview = $state(false);
  let testing = $state<"requests" | "answers">("requests");
</script>

<script lang="ts">
  import Eye from "@lucide/svelte/icons/eye";
  import ListOrdered from "@lucide/svelte/icons/list-ordered";
  import SlidersHorizontal from "@lucide/svelte/icons/sliders-horizontal";
  import { tick } from "svelte";
  import type { Problem } from "../../api";
  import { Button, EmptyState, isShortcut, navigation, Segmented, Tabs } from "../../shared";
  import type { Icon, Option } from "../../shared";
  import { announce, duplicate, trash } from "../actions";
  import AnswersPane from "../answers/AnswersPane.svelte";
  import CompareButton from "../compare/CompareButton.svelte";
  import type { Editor, Tab } from "../editor.svelte";
  import type { Library } from "../library.svelte";
  import { takesShortcuts } from "../shortcuts";
  import TestTab from "../test/TestTab.svelte";
  import ConflictDialog from "./ConflictDialog.svelte";
  import DraftRivals from "./DraftRivals.svelte";
  import FilesTab from "./FilesTab.svelte";
  import Footer from "./Footer.svelte";
  import Heading from "./Heading.svelte";
  import { inSteps, type Part } from "./parts";
  import Toolbar from "./Toolbar.svelte";
  import Usage from "./Usage.svelte";
  import Versions from "./Versions.svelte";
  import WriteTab from "./WriteTab.svelte";

  let { library, editor, onback }: { library: Library; editor: Editor; onback: () => void } =
    $props();

  let part = $state<Part | null>(null);
  let history = $state<"versions" | "usage">("versions");
  let heading: Heading;
  let write = $state<WriteTab>();
  let files = $state<FilesTab>();
  let compare = $state<CompareButton>();

  const { tab } = $derived(editor);
  const previewing = $derived(preview && tab === "write" && part === null);
  const fileCount = $derived(editor.draft.files.length);
  const tabs: Option<Tab>[] = $derived([
    { value: "write", label: "Write" },
    { value: "files", label: "Files", note: fileCount ? String(fileCount) : undefined },
    { value: "test", label: "Test" },
    { value: "history", label: "History" },
  ]);

  $effect(() => {
    if (navigation.answerTestsToShow !== editor.id) return;
    navigation.answerTestsToShow = null;
    [editor.tab, testing] = ["test", "answers"];
  });

  /** Begins a new playbook at its title, from which its name follows. */
  export function focusTitle(): void {
    preview = false;
    void heading.focus("title");
  }

  export async function focus(line: number | null = null): Promise<void> {
    showText();
    await tick();
    await write?.focus(line);
  }

  function showText() {
    show(null);
    preview = false;
  }

  function show(wanted: Part | null) {
    editor.tab = "write";
    part = wanted;
  }

  async function goTo({ field, path, line, bodyLine }: Problem) {
    if (field === "name") {
      const isTitle = !editor.draft.name || editor.failure?.code === "invalid-title";
      return heading.focus(isTitle ? "title" : "name");
    }
    if (field === "description") return heading.focus(field);
    if (field === "body") return focus(bodyLine);
    if (field === "file") return reveal(path, line);
    show("frontmatter");
  }

  async function reveal(path: string, line: number | null) {
    editor.tab = "files";
    await tick();
    await files?.reveal(path, line);
  }

  async function save() {
    // A name that was just typed may still be on its way into the draft.
    await editor.flush();
    if (editor.readOnly || (editor.saved && !editor.dirty)) return;
    announce(await editor.save());
    const error = editor.problems.find(({ severity }) => severity === "error");
    if (editor.failure && error) await goTo(error);
  }

  function togglePreview() {
    if (previewing) return void focus();
    show(null);
    preview = true;
  }

  function onkeydown(event: KeyboardEvent) {
    if (!takesShortcuts(event)) return;
    if (isShortcut(event, "Mod+S")) void save();
    else if (isShortcut(event, "Mod+E")) togglePreview();
    else if (isShortcut(event, "F2")) void heading.focus("name");
    else if (isShortcut(event, "Mod+D") && editor.playbook) void duplicate(library, editor.id);
    else return;
    event.preventDefault();
  }

  /** Escape goes back one step: to the text first, and only from there to the list. */
  function leavePart(event: KeyboardEvent) {
    if (tab !== "write" || !part || !isShortcut(event, "Escape") || !takesShortcuts(event)) return;
    event.preventDefault();
    void focus();
  }
</script>

<svelte:window {onkeydown} />

{#snippet toggle(label: string, icon: Icon, pressed: boolean, open: () => void)}
  <Button
    size="small"
    variant="ghost"
    {icon}
    aria-pressed={pressed}
    onclick={pressed ? () => focus() : open}
  >
    {label}
  </Button>
{/snippet}

<!-- The keys come from the controls inside. -->
<!-- svelte-ignore a11y_no_noninteractive_element_interactions -->
<section
  class="detail"
  aria-label="Playbook"
  onfocusout={() => editor.flush()}
  onkeydown={leavePart}
>
  <Toolbar {library} {editor} {onback} onrename={() => heading.focus("name")} />
  <Heading bind:this={heading} {editor} {library} ondone={() => focus()} onshow={show} />
  <Tabs
    label="Parts of the playbook"
    bind:value={() => tab, (chosen) => (editor.tab = chosen)}
    {tabs}
    onpress={(pressed) => pressed === "write" && showText()}
  >
    {#snippet aside()}
      <div class="aside">
        {#if tab === "write"}
          {const inOptions = $derived(part !== null && !inSteps(part))}
          {@render toggle("Preview", Eye, previewing, togglePreview)}
          {@render toggle("Steps", ListOrdered, inSteps(part), () => show("steps"))}
          {@render toggle("Options", SlidersHorizontal, inOptions, () => show("options"))}
        {:else if tab === "test"}
          <Segmented
            label="What to test"
            value={testing}
            options={[
              { value: "requests", label: "Requests" },
              { value: "answers", label: "Answers" },
            ]}
            onchange={(chosen) => (testing = chosen)}
          />
        {:else if tab === "history"}
          <Segmented
            label="What the history shows"
            value={history}
            options={[
              { value: "versions", label: "Versions" },
              { value: "usage", label: "Usage" },
            ]}
            onchange={(chosen) => (history = chosen)}
          />
        {/if}
        {#if (tab === "test" && testing === "requests") || tab === "history"}
          <CompareButton bind:this={compare} {editor} revisions={tab === "history"} />
        {/if}
      </div>
    {/snippet}
    <WriteTab
      bind:this={write}
      {editor}
      {part}
      {preview}
      onback={() => focus()}
      onsource={(path) => reveal(path, null)}
    />
    {#if tab === "files"}
      <FilesTab bind:this={files} {library} {editor} />
    {:else if tab === "test" && testing === "answers"}
      {#if editor.playbook}
        <AnswersPane
          {editor}
          revision={editor.playbook.revision}
          onfile={(path) => reveal(path, null)}
        />
      {:else}
        <EmptyState
          title="Save this playbook first"
          text="Then you can test the answers that it gives."
        />
      {/if}
    {:else if tab === "test"}
      <TestTab
        {editor}
        oncompare={(request) => compare?.open(request)}
        onproblem={goTo}
        onoptions={() => show("options")}
      />
    {:else if tab === "history" && history === "usage"}
      <Usage playbook={editor.id} />
    {:else if tab === "history"}
      <Versions {editor} />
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

  .aside {
    display: flex;
    align-items: center;
    gap: var(--space-1);
  }
</style>
