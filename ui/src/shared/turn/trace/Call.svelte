<!-- @component One tool call in a trace. -->
<script lang="ts">
  import { commands, type TraceEntry } from "../../../api";
  import CopyButton from "../../markdown/CopyButton.svelte";
  import { Badge, Button, clip, Dialog, plural, toasts, type Tone } from "../../index";
  import { argumentsOf } from "./arguments";
  import Arguments from "./Arguments.svelte";
  import Disclosure from "../../Disclosure.svelte";
  import { formatDuration } from "./usage";

  let { turn, entry }: { turn: string; entry: TraceEntry } = $props();

  const STATES: Record<TraceEntry["state"], { label: string; tone: Tone } | null> = {
    waiting: { label: "Waiting for you", tone: "accent" },
    running: { label: "Running", tone: "accent" },
    done: null,
    failed: { label: "Failed", tone: "danger" },
    denied: { label: "Denied", tone: "neutral" },
    unknown: { label: "Outcome unknown", tone: "warning" },
  };

  const badge = $derived(STATES[entry.state]);
  let whole = $state<string>();

  async function showWhole() {
    whole = await toasts.attempt(() => commands.toolOutput(turn, entry.id));
  }
</script>

<Disclosure>
  {#snippet line()}
    <span class="tool">{entry.tool}</span>
    <span class="first truncate">{clip(argumentsOf(entry.arguments)[0]?.text ?? "", 200)}</span>
    {#if badge}
      <Badge tone={badge.tone}>{badge.label}</Badge>
    {:else}
      <span>{formatDuration(entry.millis)}</span>
    {/if}
  {/snippet}
  <div class="call">
    <Arguments json={entry.arguments} command={entry.tool === "run_command"} />
    {#if entry.preview}<pre>{entry.preview}</pre>{/if}
    {#if entry.outputChars > [...entry.preview].length}
      <Button size="small" onclick={showWhole}>
        Show all {plural(entry.outputChars, "character")}
      </Button>
    {/if}
  </div>
</Disclosure>

{#if whole !== undefined}
  {const text = $derived(whole)}
  <Dialog size="large" title="Output of {entry.tool}" onclose={() => (whole = undefined)}>
    <textarea readonly aria-label="Output" value={text}></textarea>
    {#snippet footer()}<CopyButton prominent {text} label="Copy" />{/snippet}
  </Dialog>
{/if}

<style>
  .tool {
    color: var(--text-soft);
    font-weight: 550;
  }

  .first {
    flex: 1;
    font-family: var(--font-mono);
    font-size: var(--text-xs);
  }

  .call {
    display: grid;
    justify-items: start;
    gap: var(--space-2);
    padding: var(--space-1) 0 var(--space-2);
  }

  pre,
  textarea {
    width: 100%;
    margin: 0;
    padding: var(--space-2) var(--space-3);
    background: var(--bg-sunken);
    font-family: var(--font-mono);
    font-size: var(--text-sm);
    overflow-wrap: anywhere;
    white-space: pre-wrap;
    -webkit-user-select: text;
    user-select: text;
  }

  pre {
    border-radius: var(--radius);
  }

  textarea {
    flex: 1;
    height: 100%;
    outline: none;
    resize: none;
  }
</style>
