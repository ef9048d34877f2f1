<!-- @component The agent's side of a turn: the playbooks it used, its answer, and how it ended. -->
<script lang="ts">
  import Play from "@lucide/svelte/icons/play";
  import RefreshCw from "@lucide/svelte/icons/refresh-cw";
  import type { Snippet } from "svelte";
  import type { Turn } from "../api";
  import Charts from "../shared/charts/Charts.svelte";
  import CopyButton from "../shared/markdown/CopyButton.svelte";
  import Markdown from "../shared/markdown/Markdown.svelte";
  import RunCard from "../shared/run/RunCard.svelte";
  import { Badge, Button, IconButton, navigation, Notice } from "../shared";
  import ApprovalCard from "../shared/turn/ApprovalCard.svelte";
  import Likeliest from "../shared/turn/Likeliest.svelte";
  import PlaybookChip from "./PlaybookChip.svelte";
  import Pictures from "../shared/turn/Pictures.svelte";
  import Reasoning from "../shared/turn/Reasoning.svelte";
  import { isUnended } from "../shared/turn/thread.svelte";
  import Sources from "../shared/turn/trace/Sources.svelte";
  import Trace from "../shared/turn/trace/Trace.svelte";
  import Working from "../shared/turn/Working.svelte";

  interface Props {
    turn: Turn;
    /** What the turn is waiting for, if it is running and has said. */
    notice: string | null;
    warnings: string[];
    /** Given for the last turn only. An earlier one is answered again by editing it. */
    onregenerate?: () => void;
    oncontinue?: () => void;
    oncorrect: (playbook: string) => unknown;
    /** The turn's cards. */
    children?: Snippet;
    /** More beside Copy and Regenerate, for any turn that has ended. */
    tools: Snippet;
  }

  let { turn, notice, warnings, onregenerate, oncontinue, oncorrect, children, tools }: Props =
    $props();

  const FAULTS: Partial<Record<Turn["status"], { title: string; otherwise: string }>> = {
    cut: { title: "The answer was cut short.", otherwise: "The part that arrived is kept." },
    failed: { title: "The reply failed.", otherwise: "" },
    capped: { title: "Limit reached.", otherwise: "" },
    interrupted: { title: "Interrupted.", otherwise: "The app closed before the answer ended." },
  };

  const { run } = $derived(turn);
  // A run's card says how it stands, and asks what it has to ask.
  const fault = $derived(run ? undefined : FAULTS[turn.status]);
  const activity = $derived.by(() => {
    const call = turn.trace.findLast(({ state }) => state === "running");
    if (call) return `Using ${call.tool}`;
    return turn.answer ? "Writing" : "Thinking";
  });
  const toCopy = $derived(turn.model === null && turn.status === "done");
</script>

<div class={["answer", { last: onregenerate }]} aria-busy={turn.status === "running"}>
  {#each turn.playbooks as used, index (index)}<PlaybookChip
      {used}
      followed={!run && !isUnended(turn)}
    />{/each}
  {#if turn.model !== null && !run}<Trace {turn} />{/if}
  {#each warnings as warning, index (index)}<Notice tone="warning">{warning}</Notice>{/each}
  <Reasoning text={turn.reasoning} />
  <Charts {turn} />
  <Pictures {turn} />

  {#if run}
    <RunCard id={run} onopen={() => navigation.openRun(run)} />
  {:else if toCopy}
    <div class="filled">
      <div class="head">
        <p>No model is set up. Paste this into any assistant.</p>
        <Button size="small" onclick={() => navigation.openSettings("model")}>
          Set up a model
        </Button>
        <CopyButton prominent text={turn.answer} label="Copy" />
      </div>
      <div class="body"><Markdown text={turn.answer} /></div>
    </div>
  {:else if turn.answer}
    <Markdown breaks text={turn.answer} />
  {:else if turn.status === "done"}
    <p class="muted">The model answered with no text.</p>
  {/if}

  {@render children?.()}
  <Sources sources={turn.sources} />
  {#if turn.approval && !run}<ApprovalCard approval={turn.approval} />{/if}

  {#if turn.error?.code === "no-model" && !run}
    <Likeliest
      {turn}
      onpick={onregenerate && oncorrect}
      onsetup={() => navigation.openSettings("model")}
    />
  {:else if fault}
    <Notice tone={turn.status === "failed" ? "danger" : "warning"}>
      <strong>{fault.title}</strong>
      {turn.error?.message ?? fault.otherwise}
      {#if onregenerate}
        <div class="remedies">
          {#if oncontinue && turn.status !== "failed"}
            <Button size="small" icon={Play} onclick={oncontinue}>Continue</Button>
          {/if}
          <Button size="small" icon={RefreshCw} onclick={onregenerate}>Try again</Button>
          {#if turn.status === "failed" || turn.status === "capped"}
            <Button
              size="small"
              onclick={() => navigation.openSettings(turn.status === "capped" ? "tools" : "model")}
            >
              Settings
            </Button>
          {/if}
        </div>
      {/if}
    </Notice>
  {/if}

  {#if isUnended(turn)}
    {#if !turn.approval && !run}<Working text={notice ?? activity} since={turn.createdAt} />{/if}
  {:else}
    <div class="foot">
      {#if turn.status === "stopped"}<Badge>Stopped</Badge>{/if}
      <div class="tools">
        {#if turn.answer}<CopyButton formatted text={turn.answer} label="Copy answer" />{/if}
        {#if onregenerate && (turn.answer || !fault || turn.error?.code === "no-model")}
          <IconButton size="small" icon={RefreshCw} label="Regenerate" onclick={onregenerate} />
        {/if}
        {@render tools()}
        {#if turn.model}<span class="model truncate">{turn.model}</span>{/if}
      </div>
    </div>
  {/if}
</div>

<style>
  .answer {
    display: flex;
    flex-direction: column;
    gap: 10px;
  }

  strong {
    font-weight: 600;
  }

  .remedies {
    display: flex;
    gap: 6px;
    margin: var(--space-2) 0 2px;
  }

  .filled {
    border: 1px solid var(--border);
    border-radius: var(--radius-large);
  }

  .head {
    display: flex;
    align-items: center;
    gap: var(--space-2);
    padding: var(--space-2) var(--space-2) var(--space-2) var(--space-4);
    border-bottom: 1px solid var(--border);
    border-radius: 11px 11px 0 0;
    background: var(--bg-sunken);
  }

  .head p {
    flex: 1;
    color: var(--text-soft);
    font-size: var(--text-sm);
  }

  .body {
    padding: var(--space-4);
  }

  .foot,
  .tools {
    display: flex;
    align-items: center;
    gap: var(--space-3);
    min-width: 0;
    min-height: 24px;
    color: var(--text-muted);
    font-size: var(--text-sm);
  }

  .tools {
    gap: 2px;
    margin-left: -5px;
    opacity: 0;
    transition: opacity var(--quick);
  }

  .last .tools,
  .answer:hover .tools,
  .tools:focus-within {
    opacity: 1;
  }

  .model {
    margin-left: 2px;
    padding-left: var(--space-2);
    border-left: 1px solid var(--border-strong);
    line-height: 14px;
  }
</style>
