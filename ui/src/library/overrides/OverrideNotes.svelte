<!-- @component Says what is set somewhere other than a playbook's head, and leads there. It takes no room otherwise. -->
<script lang="ts">
  import ListOrdered from "@lucide/svelte/icons/list-ordered";
  import MonitorOff from "@lucide/svelte/icons/monitor-off";
  import PowerOff from "@lucide/svelte/icons/power-off";
  import SlidersHorizontal from "@lucide/svelte/icons/sliders-horizontal";
  import type { Overrides, Playbook } from "../../api";
  import type { Part } from "../detail/parts";
  import Fact from "../sharing/detail/Fact.svelte";
  import { LAYERS } from "./words";

  interface Props {
    playbook: Playbook | null;
    overrides: Overrides | undefined;
    /** Whether to say that the title is the one in playbook.yaml. */
    titleInSteps: boolean;
    onshow: (part: Part) => void;
  }

  let { playbook, overrides, titleInSteps, onshow }: Props = $props();

  const titleBy = $derived(overrides?.title.layer ?? "author");
  const descriptionBy = $derived(overrides?.description.layer ?? "author");
</script>

{#snippet toSettings()}
  <button type="button" onclick={() => onshow("own-settings")}>Open your own settings</button>
{/snippet}

<div class="notes">
  {#if playbook?.offBy && playbook.offBy !== "user"}
    <Fact icon={PowerOff}>Switched off by {LAYERS[playbook.offBy].phrase}.</Fact>
  {:else if playbook && !playbook.surfaces.includes("desktop")}
    <Fact icon={MonitorOff}>Not for use in the desktop app. {@render toSettings()}</Fact>
  {/if}
  {#if titleBy !== "author"}
    <Fact icon={SlidersHorizontal}>
      This title was set by {LAYERS[titleBy].phrase}, in place of the playbook's own.
      {@render toSettings()}
    </Fact>
  {:else if titleInSteps}
    <Fact icon={ListOrdered}>
      This title is set with the playbook's steps.
      <button type="button" onclick={() => onshow("steps-title")}>Change it under Steps</button>
    </Fact>
  {/if}
  {#if descriptionBy !== "author"}
    <Fact icon={SlidersHorizontal}>
      The agent sees another description, set by {LAYERS[descriptionBy].phrase}.
      {@render toSettings()}
    </Fact>
  {/if}
</div>

<style>
  .notes:has(:global(*)) {
    display: flex;
    flex-direction: column;
    gap: var(--space-2);
    margin-top: 6px;
  }

  button {
    color: var(--accent-text);
  }

  button:hover {
    text-decoration: underline;
  }
</style>
