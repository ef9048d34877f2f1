<script lang="ts">
  import Pencil from "@lucide/svelte/icons/pencil";
  import { commands, type Invocation } from "../../api";
  import { Button, coalesced, Notice, Select, TextField, toasts, type Option } from "../../shared";
  import type { Editor } from "../editor.svelte";
  import FrontmatterDialog from "./FrontmatterDialog.svelte";

  let { editor }: { editor: Editor } = $props();

  const INVOCATIONS: Option<Invocation>[] = [
    { value: "both", label: "You and the agent", note: "By /name, or when a request matches" },
    { value: "manual", label: "Only you", note: "By /name; the model never sees it listed" },
    { value: "automatic", label: "Only the agent", note: "When a request matches; not by /name" },
    { value: "neither", label: "Nobody", note: "Neither listed for the model nor in the / menu" },
  ];

  let frontmatter = $state("");
  let editing = $state(false);

  const problems = $derived(editor.problems.filter(({ field }) => field === "frontmatter"));

  const load = coalesced(async () => {
    frontmatter = (await toasts.attempt(() => commands.draftFrontmatter(editor.draft))) ?? "";
  });

  $effect(() => {
    void editor.draft;
    void load();
  });
</script>

<div class="options">
  <div class="fields">
    <Select
      label="Who can use it"
      hint={INVOCATIONS.find(({ value }) => value === editor.draft.invocation)?.note}
      options={INVOCATIONS}
      disabled={editor.readOnly}
      bind:value={() => editor.draft.invocation, (invocation) => editor.change({ invocation })}
    />
    <TextField
      label="Argument hint"
      placeholder="[ticket text]"
      hint="Shown after the name in the / menu"
      disabled={editor.readOnly}
      bind:value={
        () => editor.draft.argumentHint, (argumentHint) => editor.change({ argumentHint })
      }
    />
  </div>
  <div class="frontmatter">
    <div class="label">
      <h2>Frontmatter</h2>
      <Button
        size="small"
        icon={Pencil}
        disabled={editor.readOnly}
        onclick={() => (editing = true)}
      >
        Edit as YAML
      </Button>
    </div>
    {#each problems as problem (problem)}
      <Notice tone={problem.severity === "error" ? "danger" : "warning"}>{problem.message}</Notice>
    {/each}
    <pre>{frontmatter.trimEnd() || "This SKILL.md has no frontmatter."}</pre>
  </div>
</div>

{#if editing}
  <FrontmatterDialog {editor} {frontmatter} {problems} onclose={() => (editing = false)} />
{/if}

<style>
  .options {
    display: flex;
    flex: 1 1 0;
    flex-direction: column;
    gap: var(--space-5);
    padding: 20px var(--gutter);
    overflow-y: auto;
  }

  .fields {
    display: grid;
    grid-template-columns: 1fr 1fr;
    gap: var(--space-4);
  }

  .frontmatter {
    display: grid;
    gap: var(--space-2);
  }

  .label {
    display: flex;
    align-items: flex-end;
    justify-content: space-between;
  }

  h2 {
    color: var(--text-soft);
    font-size: var(--text-sm);
    font-weight: 500;
  }

  pre {
    padding: var(--space-3);
    border: 1px solid var(--border);
    border-radius: var(--radius);
    background: var(--bg-sunken);
    color: var(--text-soft);
    line-height: 1.7;
    white-space: pre-wrap;
    overflow-wrap: anywhere;
  }
</style>
