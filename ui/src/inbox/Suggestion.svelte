<!-- @component A colleague's suggestion, to accept, edit or decline. -->
<script lang="ts">
  import { onMount } from "svelte";
  import {
    commands,
    errorOf,
    type Suggested,
    type SuggestionAnswer,
    type SuggestionReview,
  } from "../api";
  import { Button, EmptyState, FailureState, Notice, TextArea, toasts, visible } from "../shared";
  import Changes from "../shared/team/Changes.svelte";
  import SkillText from "../shared/team/SkillText.svelte";
  import TestStanding from "../shared/tests/TestStanding.svelte";
  import { inbox } from "./inbox.svelte";

  let { suggestion }: { suggestion: Suggested } = $props();

  let review = $state.raw<SuggestionReview | null>(null);
  /** Null unless the user is editing it. */
  let text = $state<string | null>(null);
  let reply = $state("");
  let failure = $state<string | null>(null);
  let busy = $state<SuggestionAnswer["kind"] | null>(null);

  async function load() {
    try {
      review = await commands.reviewSuggestion(suggestion.id);
    } catch (thrown) {
      failure = errorOf(thrown).message;
    }
  }

  onMount(load);

  async function answer(given: SuggestionAnswer) {
    const { id, from } = suggestion;
    if (busy) return;
    [busy, failure] = [given.kind, null];
    try {
      await commands.answerSuggestion(id, given, reply);
      toasts.show(`${given.kind === "accept" ? "Saved the change" : "Declined"}, and told ${from}`);
      await inbox.refresh();
    } catch (thrown) {
      failure = errorOf(thrown).message;
      if (errorOf(thrown).code === "changed") await load();
    }
    busy = null;
  }
</script>

{#if suggestion.note}<blockquote dir="auto">{visible(suggestion.note)}</blockquote>{/if}
{#if review}
  {const { revision: shown, text: merged, conflict } = $derived(review)}
  <Changes diff={review.diff} risks={review.risks} />
  <TestStanding playbook={suggestion.playbook} revision={null} />
  {#if conflict}
    <Notice tone="warning">
      The playbook has changed in the same lines since. To use the suggestion, edit it in yourself.
    </Notice>
  {/if}
  {#if text !== null}<SkillText {text} onchange={(changed) => (text = changed)} />{/if}
  <TextArea label="A reply to {suggestion.from}" placeholder="Optional" bind:value={reply} />
  {#if failure}<Notice tone="danger">{failure}</Notice>{/if}
  <div>
    <Button
      variant="primary"
      disabled={conflict && text === null}
      busy={busy === "accept"}
      onclick={() => answer({ kind: "accept", shown, text })}
    >
      Accept and share
    </Button>
    {#if text === null}<Button onclick={() => (text = merged)}>Edit first</Button>{/if}
    <Button busy={busy === "decline"} onclick={() => answer({ kind: "decline" })}>Decline</Button>
  </div>
{:else if failure}
  <FailureState title="The change cannot be shown" text={failure} onretry={load} />
{:else}
  <EmptyState loading title="Loading the change" />
{/if}

<style>
  blockquote {
    margin: 0;
    padding-left: var(--space-3);
    border-left: 2px solid var(--border);
    white-space: pre-wrap;
    overflow-wrap: anywhere;
  }

  div {
    display: flex;
    flex-wrap: wrap;
    gap: var(--space-2);
  }
</style>
