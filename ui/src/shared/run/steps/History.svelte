<!-- @component What has happened at a step, with times: notes, commands, approvals, earlier tries. -->
<script lang="ts">
  import { commands, type RunStep } from "../../../api";
  import Disclosure from "../../Disclosure.svelte";
  import { Button, formatTime, Notice, toasts } from "../../index";
  import Markdown from "../../markdown/Markdown.svelte";
  import Arguments from "../../turn/trace/Arguments.svelte";
  import Working from "../../turn/Working.svelte";
  import type { RunActions } from "../actions.svelte";
  import { clockOf } from "../words";
  import AttachedFile from "./AttachedFile.svelte";
  import Attempt from "./Attempt.svelte";
  import Command from "./Command.svelte";
  import { headline, type Moment } from "./history";
  import Output from "./Output.svelte";

  let { step, moments, actions }: { step: RunStep; moments: Moment[]; actions: RunActions } =
    $props();
</script>

{#each moments as moment (moment.key)}
  {const { at, who, what, turn } = $derived(moment)}
  <div class="moment">
    <p class="head">
      <time title={formatTime(at)}>{clockOf(at)}</time>
      <span dir="auto">
        {headline(moment)}{#if who}<bdi>{` · ${who}`}</bdi>{/if}
      </span>
    </p>
    {#if what.kind === "note"}
      {#if what.text}<p class="words" dir="auto">{what.text}</p>{/if}
      {#each what.files as file, index (index)}<AttachedFile run={actions.id} {file} />{/each}
    {:else if what.kind === "ended"}
      {#if what.output.trim()}<Output text={what.output} />{/if}
    {:else if what.kind === "called"}
      <Arguments json={what.arguments} command={what.tool === "run_command"} />
      {#if what.output.trim()}<Output text={what.output} />{/if}
    {:else if what.kind === "said"}
      {#if what.question}<p class="words" dir="auto">{what.question}</p>{/if}
      <Markdown breaks text={what.answer} />
    {:else if turn && what.kind === "command"}
      <Command {turn} asked={actions.commanding !== null} />
    {:else if turn && what.kind === "question"}
      <p class="words" dir="auto">{turn.input}</p>
      <Markdown breaks text={turn.answer} />
      {#if turn.error}<Notice tone="danger">{turn.error.message}</Notice>{/if}
      {#if turn.status === "running"}
        <div class="working">
          <Working text={turn.answer ? "Writing" : "Thinking"} since={turn.createdAt} />
          <Button size="small" onclick={() => toasts.attempt(() => commands.stopTurn(turn.id))}>
            Stop the answer
          </Button>
        </div>
      {/if}
    {:else if turn}
      <Disclosure>
        {#snippet line()}What it did{/snippet}
        <Attempt {step} {turn} output={null} />
      </Disclosure>
    {/if}
  </div>
{/each}

<style>
  .moment {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: var(--space-1);
  }

  .head,
  .working {
    display: flex;
    gap: var(--space-2);
  }

  .head {
    color: var(--text-muted);
    font-size: var(--text-sm);
    overflow-wrap: anywhere;
  }

  time {
    flex: none;
    font-variant-numeric: tabular-nums;
  }

  .words {
    padding: 6px var(--space-3);
    border-left: 2px solid var(--border-strong);
    overflow-wrap: anywhere;
    white-space: pre-wrap;
  }
</style>
