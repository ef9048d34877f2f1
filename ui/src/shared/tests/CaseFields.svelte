<!-- @component The request, the files and the checks of one answer test. -->
<script lang="ts">
  import Paperclip from "@lucide/svelte/icons/paperclip";
  import Plus from "@lucide/svelte/icons/plus";
  import X from "@lucide/svelte/icons/x";
  import { tick, type Snippet } from "svelte";
  import Group from "../Group.svelte";
  import { Button, IconButton, Select, TextArea, type Option } from "../index";
  import type { CaseForm, CheckKind } from "./case-form.svelte";

  interface Props {
    form: CaseForm;
    /** More buttons beside "Add a check". */
    children?: Snippet;
  }

  let { form = $bindable(), children }: Props = $props();

  const KINDS: Option<CheckKind>[] = [
    { value: "contains", label: "Contains", note: "Has these words, in any letter case" },
    { value: "lacks", label: "Does not contain", note: "Does not have these words" },
    { value: "words", label: "A model judges", note: "Say what must be true, in your own words" },
    { value: "matches", label: "Matches a pattern", note: "A regular expression" },
  ];
  const EXAMPLES: Record<CheckKind, string> = {
    contains: "Next steps",
    lacks: "guarantee",
    words: "Apologises, and offers a refund",
    matches: "#[0-9]+",
  };

  let list = $state<HTMLElement>();
  let isDescribed = $state(false);

  $effect(() => {
    if (form.goodAnswer) isDescribed = true;
  });

  async function add() {
    form.checks.push({ kind: "contains", text: "" });
    await tick();
    list?.querySelector<HTMLElement>("li:last-child textarea")?.focus();
  }
</script>

<TextArea label="Request" placeholder="What someone would ask" bind:value={form.request} />
{#if form.files.length > 0}
  <ul aria-label="Files sent with the request">
    {#each form.files as file, index (index)}
      <li class="file">
        <Paperclip size={14} /><span class="truncate" dir="auto">{file}</span>
        <IconButton
          size="small"
          icon={X}
          label="Remove {file}"
          onclick={() => form.files.splice(index, 1)}
        />
      </li>
    {/each}
  </ul>
{/if}
<Group title="Checks" note="An answer passes if it meets all of them.">
  <ul bind:this={list}>
    {#each form.checks as check, index (check)}
      <li class="check">
        <Select
          hideLabel
          label="Kind of check {index + 1}"
          options={KINDS}
          bind:value={check.kind}
        />
        <TextArea
          hideLabel
          label="Check {index + 1}"
          rows={1}
          mono={check.kind === "matches"}
          placeholder="Such as: {EXAMPLES[check.kind]}"
          bind:value={check.text}
        />
        <IconButton
          icon={X}
          label="Remove check {index + 1}"
          onclick={() => form.checks.splice(index, 1)}
        />
      </li>
    {/each}
  </ul>
  {#each form.foreign as text, index (index)}
    <p class="muted" dir="auto">Another tool's check, which is not made here: {text}</p>
  {/each}
  <div class="more">
    <Button size="small" icon={Plus} onclick={add}>Add a check</Button>
    {@render children?.()}
  </div>
</Group>
<!-- Text that will be stored is never out of sight. -->
{#if form.checks.length === 0 || isDescribed}
  <TextArea
    label={form.checks.length === 0 ? "Or describe a good answer" : "A good answer"}
    hint="A model judges whether the answer agrees with this, unless there are checks."
    bind:value={form.goodAnswer}
  />
{/if}

<style>
  ul {
    display: grid;
    gap: var(--space-2);
    margin: 0;
    padding: 0;
  }

  ul:empty {
    display: none;
  }

  .check {
    display: grid;
    grid-template-columns: 170px 1fr auto;
    align-items: start;
    gap: var(--space-2);
  }

  .file,
  .more {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    gap: var(--space-2);
    min-width: 0;
  }

  p {
    font-size: var(--text-sm);
    overflow-wrap: anywhere;
  }
</style>
