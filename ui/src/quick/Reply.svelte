<!-- @component What the agent made of one message. -->
<script lang="ts">
  import { commands, type Turn } from "../api";
  import Charts from "../shared/charts/Charts.svelte";
  import Markdown from "../shared/markdown/Markdown.svelte";
  import RunCard from "../shared/run/RunCard.svelte";
  import Pictures from "../shared/turn/Pictures.svelte";
  import Reasoning from "../shared/turn/Reasoning.svelte";

  let { turn }: { turn: Turn } = $props();
</script>

<Reasoning text={turn.reasoning} />
<Charts {turn} />
<Pictures {turn} />
{#if turn.run}
  {const id = $derived(turn.run)}
  <RunCard {id} onopen={() => commands.openMain({ kind: "run", id })} />
{:else if turn.answer}
  <Markdown breaks={turn.model !== null || turn.status !== "done"} text={turn.answer} />
{:else if turn.status === "done"}
  <p class="muted">The model answered with no text.</p>
{/if}
