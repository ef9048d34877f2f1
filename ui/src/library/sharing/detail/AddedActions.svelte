<!-- @component The footer's buttons for someone else's playbook, which cannot be edited. -->
<script lang="ts">
  import Copy from "@lucide/svelte/icons/copy";
  import Minus from "@lucide/svelte/icons/minus";
  import { commands, type Playbook } from "../../../api";
  import { Button, Switch } from "../../../shared";
  import { sharing } from "../../../shared/team/sharing.svelte";

  interface Props {
    playbook: Playbook;
    onremove: () => void;
    oncopy: () => unknown;
  }

  let { playbook, onremove, oncopy }: Props = $props();

  const added = $derived(sharing.added.get(playbook.id));
  const follow = (on: boolean) => void commands.setFollow(playbook.id, on).then(sharing.load);
</script>

<Button variant="ghost" icon={Minus} onclick={onremove}>Remove</Button>
<div
  title="Get new versions without reviewing them. You are still asked if its scripts or tools change."
>
  {#if added && !playbook.withdrawn}
    <Switch label="Update automatically" bind:checked={() => added.follows, follow} />
  {/if}
</div>
<Button icon={Copy} onclick={oncopy}>Make my own copy</Button>

<style>
  div {
    margin: 0 var(--space-2) 0 auto;
    white-space: nowrap;
  }
</style>
