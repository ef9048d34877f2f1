<script lang="ts">
  import RotateCcw from "@lucide/svelte/icons/rotate-ccw";
  import { commands, type Revision } from "../../api";
  import { Badge, Button, DiffPane, formatTime, toasts, VirtualList, watch } from "../../shared";
  import Trend from "../answers/Trend.svelte";
  import type { Editor } from "../editor.svelte";
  import { ORIGINS } from "../../shared/playbook/origins";
  import SidePanes from "./SidePanes.svelte";

  let { editor, revisions, head }: { editor: Editor; revisions: Revision[]; head: string } =
    $props();

  let chosen = $derived(head);

  const trend = watch(() => editor.id, commands.testTrend, { topics: ["tests"] });

  async function restore() {
    const replaced = head;
    await commands.restoreRevision(chosen);
    toasts.show("Restored the version", { undo: () => commands.restoreRevision(replaced) });
  }
</script>

<SidePanes>
  {#snippet side()}
    <VirtualList
      label="Versions"
      items={revisions}
      key={(revision) => revision.id}
      rowHeight={48}
      current={chosen}
      onselect={(revision) => (chosen = revision.id)}
    >
      {#snippet row(revision)}
        <div class="revision">
          <p class="origin truncate">{ORIGINS[revision.origin]}</p>
          <p class="time truncate muted">{formatTime(revision.createdAt)}</p>
        </div>
        {const score = $derived(trend.value?.find((it) => it.revision === revision.id))}
        {#if score}
          <Badge tone={score.passed === score.run ? "success" : "warning"}>
            {score.passed}/{score.run}
          </Badge>
        {/if}
      {/snippet}
    </VirtualList>
  {/snippet}
  {#snippet toolbar()}
    <span class="caption truncate muted">
      {chosen !== head && editor.dirty
        ? "Save or discard your changes to restore this"
        : "What changed in this version"}
    </span>
    {#if chosen === head}
      <Badge tone="success">Current</Badge>
    {:else}
      <Button
        size="small"
        icon={RotateCcw}
        disabled={editor.dirty || editor.readOnly}
        onclick={restore}
      >
        Restore this version
      </Button>
    {/if}
  {/snippet}
  {#if trend.value?.length}<Trend scores={trend.value} {chosen} />{/if}
  <DiffPane files={commands.revisionDiff(chosen)} />
</SidePanes>

<style>
  .revision,
  .caption {
    flex: 1;
    min-width: 0;
  }

  .origin {
    font-weight: 500;
  }

  .time,
  .caption {
    font-size: var(--text-sm);
  }
</style>
