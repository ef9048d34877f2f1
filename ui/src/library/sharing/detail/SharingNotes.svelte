<!-- @component All that a playbook's head says about sharing. It takes no room for a private one. -->
<script lang="ts">
  import Layers from "@lucide/svelte/icons/layers";
  import type { Playbook } from "../../../api";
  import SourceNote from "../../sources/SourceNote.svelte";
  import AddedNotes from "./AddedNotes.svelte";
  import Fact from "./Fact.svelte";
  import OriginNote from "./OriginNote.svelte";
  import PublicNote from "./PublicNote.svelte";

  interface Props {
    playbook: Playbook;
    /** The library's other playbooks of the same name. */
    namesakes: Playbook[];
    unsaved: boolean;
  }

  let { playbook, namesakes, unsaved }: Props = $props();

  const { name, callName } = $derived(playbook);
  const holder = $derived(namesakes.find((other) => other.callName === name));
</script>

<div class="notes">
  {#if callName !== name}
    <Fact icon={Layers}>
      Another playbook has this name: /{name} runs {holder?.owner
        ? `the one by ${holder.owner}`
        : "your own"}. Run this one with <code>/{callName}</code>
    </Fact>
  {:else if namesakes.length > 0}
    <Fact icon={Layers}>
      /{name} runs this one. For others with the same name, type {namesakes
        .map((other) => `/${other.callName}`)
        .join(", ")}
    </Fact>
  {/if}
  {#if playbook.owner === null}
    <OriginNote id={playbook.id} {unsaved} />
    <SourceNote id={playbook.id} {unsaved} />
    <PublicNote {playbook} {unsaved} />
  {:else}
    <AddedNotes {playbook} />
  {/if}
</div>

<style>
  .notes:has(:global(*)) {
    display: flex;
    flex-direction: column;
    gap: var(--space-2);
    margin-top: 6px;
  }

  code {
    color: var(--text);
  }
</style>
