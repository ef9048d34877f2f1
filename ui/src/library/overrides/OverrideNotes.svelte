<!-- @component Where what is in force differs from what a playbook's head shows. It takes no room otherwise. -->
<script lang="ts">
  import MonitorOff from "@lucide/svelte/icons/monitor-off";
  import PowerOff from "@lucide/svelte/icons/power-off";
  import SlidersHorizontal from "@lucide/svelte/icons/sliders-horizontal";
  import type { Playbook } from "../../api";
  import Fact from "../sharing/detail/Fact.svelte";
  import { LAYERS } from "./words";

  interface Props {
    playbook: Playbook;
    /** The description in its saved SKILL.md. */
    written: string | undefined;
  }

  let { playbook, written }: Props = $props();

  const { offBy, surfaces, description } = $derived(playbook);
</script>

<div class="notes">
  {#if offBy && offBy !== "user"}
    <Fact icon={PowerOff}>Switched off by {LAYERS[offBy].phrase}</Fact>
  {:else if !surfaces.includes("desktop")}
    <Fact icon={MonitorOff}>Not for use in the desktop app. See Overrides</Fact>
  {/if}
  {#if written !== undefined && written.trim() !== description.trim()}
    <Fact icon={SlidersHorizontal}>The agent sees another description. See Overrides</Fact>
  {/if}
</div>

<style>
  .notes:has(:global(*)) {
    display: flex;
    flex-direction: column;
    gap: var(--space-2);
    margin-top: 6px;
  }
</style>
