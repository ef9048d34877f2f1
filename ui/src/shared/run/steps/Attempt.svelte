<!-- @component One attempt at a step, by a tool or by the agent. -->
<script lang="ts">
  import type { RunStep, Turn } from "../../../api";
  import Charts from "../../charts/Charts.svelte";
  import ApprovalCard from "../../turn/ApprovalCard.svelte";
  import Arguments from "../../turn/trace/Arguments.svelte";
  import Disclosure from "../../Disclosure.svelte";
  import Pictures from "../../turn/Pictures.svelte";
  import Reasoning from "../../turn/Reasoning.svelte";
  import Sources from "../../turn/trace/Sources.svelte";
  import Trace from "../../turn/trace/Trace.svelte";
  import Working from "../../turn/Working.svelte";
  import Markdown from "../../markdown/Markdown.svelte";
  import CallOutput from "./CallOutput.svelte";
  import Output from "./Output.svelte";

  interface Props {
    step: RunStep;
    turn: Turn;
    /** What a tool gave. Null if the step does not hold that: the call is then asked. */
    output: string | null;
    compact?: boolean;
  }

  let { step, turn, output, compact = false }: Props = $props();

  const byTool = $derived(step.kind === "tool" && turn.model === null);
  const call = $derived(turn.trace.at(-1));
  /** A chart has its own table, which is all that the tool's output holds. */
  const charted = $derived(call?.tool === "show_chart" && call.state === "done");
  const activity = $derived.by(() => {
    if (byTool) return "Running";
    if (call?.state === "running") return `Using ${call.tool}`;
    return turn.answer ? "Writing" : "Thinking";
  });
</script>

{#if !byTool}
  <Trace {turn} />
  <Reasoning text={turn.reasoning} />
  {#if turn.answer}<div class="said"><Markdown breaks text={turn.answer} /></div>{/if}
  <Sources sources={turn.sources} />
{:else}
  {#if call && call.arguments !== "{}" && !turn.approval && !compact}
    <div class="given">
      <Disclosure>
        {#snippet line()}Arguments{/snippet}
        <Arguments json={call.arguments} command={call.tool === "run_command"} />
      </Disclosure>
    </div>
  {/if}
  {#if output === null}
    {#if call && !charted}<CallOutput turn={turn.id} {call} />{/if}
  {:else if output.trim() && !charted}<Output text={output} />{/if}
{/if}
<Charts {turn} />
<Pictures {turn} />
{#if turn.approval}
  <ApprovalCard approval={turn.approval} />
{:else if turn.status === "running"}
  <Working text={activity} since={turn.createdAt} />
{/if}

<style>
  .given {
    margin: -6px 0 -4px;
  }

  .said {
    padding: 10px var(--space-3);
    border: 1px solid var(--border);
    border-radius: var(--radius);
  }
</style>
