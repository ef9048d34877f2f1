<!-- @component A playbook exactly as it was at one revision, such as the one that a turn used. -->
<script lang="ts">
  import { commands, errorOf, type RevisionView } from "../../api";
  import Markdown from "../markdown/Markdown.svelte";
  import {
    Badge,
    Button,
    Dialog,
    EmptyState,
    FailureState,
    formatTime,
    navigation,
    plural,
  } from "../index";
  import { ORIGINS } from "./origins";

  let { revision, onclose }: { revision: string; onclose: () => void } = $props();

  let view = $state.raw<RevisionView | null>(null);
  let failure = $state<string | null>(null);

  $effect(() => {
    commands.showRevision(revision).then(
      (shown) => (view = shown),
      (thrown: unknown) => (failure = errorOf(thrown).message),
    );
  });

  function open(playbook: string) {
    navigation.openPlaybook(playbook);
    onclose();
  }
</script>

<Dialog title={view?.name ?? "Playbook"} size="medium" {onclose}>
  {#if view}
    <p class="description" dir="auto">{view.description}</p>
    <!-- A region that scrolls must be reachable by keyboard. -->
    <!-- svelte-ignore a11y_no_noninteractive_tabindex -->
    <section tabindex="0" aria-label="Instructions"><Markdown undrawn text={view.body} /></section>
  {:else if failure}
    <FailureState title="This version cannot be shown" text={failure} />
  {:else}
    <EmptyState loading title="Loading the version" />
  {/if}
  {#snippet footer()}
    {#if view}
      {const { origin, createdAt, playbook } = $derived(view.revision)}
      <Badge tone={view.current ? "success" : "warning"}>
        {view.current ? "Latest version" : "Older version"}
      </Badge>
      <span class="facts truncate muted">
        {ORIGINS[origin]} · {formatTime(createdAt)}
        {#if view.files.length > 0}· {plural(view.files.length, "other file")}{/if}
      </span>
      <Button onclick={() => open(playbook)}>Open playbook</Button>
    {/if}
  {/snippet}
</Dialog>

<style>
  .description {
    flex: none;
    max-height: 6em;
    margin-top: calc(-1 * var(--space-1));
    overflow-y: auto;
    color: var(--text-soft);
  }

  section {
    padding: var(--space-4);
    overflow-y: auto;
    border: 1px solid var(--border);
    border-radius: var(--radius);
  }

  .facts {
    flex: 1;
    font-size: var(--text-sm);
  }
</style>
