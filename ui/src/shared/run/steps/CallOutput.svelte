<!-- @component All that a call has printed, which grows while it runs. -->
<script lang="ts">
  import { commands, type TraceEntry } from "../../../api";
  import { watch } from "../../index";
  import Output from "./Output.svelte";

  let { turn, call }: { turn: string; call: TraceEntry } = $props();

  const whole = watch(
    () => (call.outputChars > 0 ? `${call.state} ${call.outputChars}` : null),
    () => commands.toolOutput(turn, call.id),
  );
  const text = $derived(whole.value ?? call.preview);
</script>

{#if text.trim()}<Output {text} fromEnd />{/if}
