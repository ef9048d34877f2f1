<!-- @component The charts that a turn has shown. -->
<script lang="ts">
  import type { Turn } from "../../api";
  import ChartCall from "./ChartCall.svelte";

  let { turn }: { turn: Turn } = $props();

  const calls = $derived(
    turn.trace.filter(({ tool, state }) => tool === "show_chart" && state === "done"),
  );
</script>

{#each calls as entry (entry.id)}<ChartCall {entry} />{/each}
