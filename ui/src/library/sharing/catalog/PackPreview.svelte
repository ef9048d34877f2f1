<!-- @component A public pack: its instructions as they read, and every file as it is. -->
<script lang="ts">
  import FileIcon from "@lucide/svelte/icons/file";
  import FileArchive from "@lucide/svelte/icons/file-archive";
  import FileTerminal from "@lucide/svelte/icons/file-terminal";
  import type { PublicPack } from "../../../api";
  import CodeEditor from "../../code/CodeEditor.svelte";
  import SidePanes from "../../detail/SidePanes.svelte";
  import Markdown from "../../../shared/markdown/Markdown.svelte";
  import { Badge, EmptyState, formatBytes, Tabs, VirtualList, visible } from "../../../shared";
  import RiskList from "../../../shared/team/RiskList.svelte";

  let { pack }: { pack: PublicPack } = $props();

  let tab = $state<"instructions" | "files">("instructions");
  let file = $derived(pack.files[0]);

  const exactly = (text: string) => visible(text.replaceAll("\r\n", "\n"));
</script>

<Tabs
  label="Parts of the playbook"
  bind:value={tab}
  tabs={[
    { value: "instructions", label: "Instructions" },
    { value: "files", label: "Files", note: String(pack.files.length) },
  ]}
>
  {#if tab === "instructions"}
    <!-- A region that scrolls must be reachable by keyboard. -->
    <!-- svelte-ignore a11y_no_noninteractive_tabindex -->
    <section tabindex="0" aria-label="Preview">
      <RiskList
        risks={pack.risks}
        tone={pack.risks.scripts.length > 0 ? "warning" : "neutral"}
        title="It may ask the agent to use these"
      />
      <Markdown undrawn text={exactly(pack.body)} />
    </section>
  {:else if file}
    {const { path, text, size, executable } = $derived(file)}
    <SidePanes>
      {#snippet side()}
        <VirtualList
          label="Files"
          items={pack.files}
          key={(each) => each.path}
          rowHeight={30}
          current={path}
          onselect={(each) => (file = each)}
        >
          {#snippet row(each)}
            {const Glyph = $derived(each.executable ? FileTerminal : FileIcon)}
            <Glyph size={14} color="var(--text-muted)" />
            <span class="truncate" title={each.path}>{visible(each.path)}</span>
          {/snippet}
        </VirtualList>
      {/snippet}
      {#snippet toolbar()}
        <code class="truncate">{visible(path)}</code>
        {#if executable}<Badge tone="warning">Runs as a program</Badge>{/if}
        <small class="muted">{formatBytes(size)}</small>
      {/snippet}
      {#key path}
        {#if text === null}
          <EmptyState
            icon={FileArchive}
            title="No preview"
            text="This file is not text, or is too large to show."
          />
        {:else}
          <CodeEditor
            readOnly
            label="Text of the file"
            placeholder="This file is empty."
            text={exactly(text)}
          />
        {/if}
      {/key}
    </SidePanes>
  {/if}
</Tabs>

<style>
  section {
    display: grid;
    flex: 1 1 0;
    grid-template-columns: minmax(0, 1fr);
    align-content: start;
    gap: var(--space-4);
    padding: var(--space-4) var(--gutter) var(--space-6);
    overflow-y: auto;
    outline-offset: -2px;
  }

  small {
    margin-left: auto;
    font-size: var(--text-sm);
    white-space: nowrap;
  }
</style>
