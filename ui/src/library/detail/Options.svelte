<!-- @component What few playbooks need: who can start one, the user's own settings, and its frontmatter. -->
<script lang="ts">
  import Pencil from "@lucide/svelte/icons/pencil";
  import { tick, untrack } from "svelte";
  import { commands, type Invocation } from "../../api";
  import { Button, Notice, Select, TextField, watch, type Option } from "../../shared";
  import Disclosure from "../../shared/Disclosure.svelte";
  import type { Editor } from "../editor.svelte";
  import OwnSettings from "../overrides/OwnSettings.svelte";
  import FrontmatterDialog from "./FrontmatterDialog.svelte";
  import type { OptionsPart } from "./parts";

  /** The section that is `wanted` opens and takes the focus. */
  let { editor, wanted }: { editor: Editor; wanted: OptionsPart } = $props();

  const INVOCATIONS: Option<Invocation>[] = [
    {
      value: "both",
      label: "You and the agent",
      note: "Type its name, or let the agent choose it",
    },
    { value: "manual", label: "Only you", note: "It runs only when you type its name" },
    { value: "automatic", label: "Only the agent", note: "The agent chooses it when it fits" },
    { value: "neither", label: "Nobody", note: "It stays in your library, and is not used" },
  ];

  const problems = $derived(editor.problems.filter(({ field }) => field === "frontmatter"));
  const frontmatter = watch(() => editor.draft, commands.draftFrontmatter);

  let root: HTMLElement;
  let editing = $state(false);
  // Its own settings are all that can be changed of someone else's playbook.
  let open = $state(
    untrack(() => ({ "own-settings": editor.added, frontmatter: problems.length > 0 })),
  );

  $effect(() => {
    if (wanted === "options") return;
    open[wanted] = true;
    const section = root.querySelector(`[data-part=${wanted}]`);
    void tick().then(() => {
      section?.querySelector("button")?.focus();
      section?.scrollIntoView();
    });
  });
</script>

<div bind:this={root} class="options">
  <div class="fields">
    <Select
      label="Who can start it"
      hint={INVOCATIONS.find(({ value }) => value === editor.draft.invocation)?.note}
      options={INVOCATIONS}
      disabled={editor.readOnly}
      bind:value={() => editor.draft.invocation, (invocation) => editor.change({ invocation })}
    />
    <TextField
      label="What to type after its name"
      placeholder="[ticket text]"
      hint="A reminder, shown when you type / in chat. Write $ARGUMENTS in the text where it should go."
      disabled={editor.readOnly}
      bind:value={
        () => editor.draft.argumentHint, (argumentHint) => editor.change({ argumentHint })
      }
    />
  </div>
  <div data-part="own-settings">
    <Disclosure bind:open={open["own-settings"]}>
      {#snippet line()}Your own settings for this playbook{/snippet}
      <OwnSettings playbook={editor.trashed ? null : editor.playbook} />
    </Disclosure>
  </div>
  <div data-part="frontmatter">
    <Disclosure bind:open={open.frontmatter}>
      {#snippet line()}Advanced: the settings at the top of SKILL.md{/snippet}
      <div class="frontmatter">
        <p class="muted">
          A playbook is kept in a file called SKILL.md, which other agents can read too.
        </p>
        {#each problems as problem (problem)}
          <Notice tone={problem.severity === "error" ? "danger" : "warning"}>
            {problem.message}
          </Notice>
        {/each}
        {#if frontmatter.failure}
          <Notice tone="danger">{frontmatter.failure.message}</Notice>
        {:else if frontmatter.value !== undefined}
          <pre>{frontmatter.value.trimEnd() || "There are no settings at the top."}</pre>
          <div>
            <Button
              size="small"
              icon={Pencil}
              disabled={editor.readOnly}
              onclick={() => (editing = true)}
            >
              Edit as YAML
            </Button>
          </div>
        {/if}
      </div>
    </Disclosure>
  </div>
</div>

{#if editing}
  <FrontmatterDialog
    {editor}
    frontmatter={frontmatter.value ?? ""}
    {problems}
    onclose={() => (editing = false)}
  />
{/if}

<style>
  .options {
    display: flex;
    flex: 1 1 0;
    flex-direction: column;
    gap: var(--space-2);
    padding: var(--space-2) var(--gutter) 20px;
    overflow-y: auto;
  }

  .fields {
    display: grid;
    grid-template-columns: 1fr 1fr;
    gap: var(--space-4);
    margin-bottom: var(--space-2);
  }

  .frontmatter {
    display: grid;
    gap: var(--space-2);
  }

  p {
    font-size: var(--text-sm);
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
