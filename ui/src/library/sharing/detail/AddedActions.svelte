<!-- @component The footer's buttons for someone else's playbook, which cannot be edited. -->
<script lang="ts">
  import Copy from "@lucide/svelte/icons/copy";
  import Link from "@lucide/svelte/icons/link";
  import Minus from "@lucide/svelte/icons/minus";
  import { commands, type Playbook } from "../../../api";
  import { Button, IconButton, Switch } from "../../../shared";
  import { sharing } from "../../../shared/team/sharing.svelte";
  import SuggestDialog from "../review/SuggestDialog.svelte";

  interface Props {
    playbook: Playbook;
    onremove: () => void;
    oncopy: () => unknown;
  }

  let { playbook, onremove, oncopy }: Props = $props();

  let suggesting = $state(false);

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
{#if added && !playbook.withdrawn && sharing.signedIn}
  {const id = $derived(added.publicId)}
  <IconButton icon={Link} label="Copy link" onclick={() => sharing.copyLink(id)} />
  <Button onclick={() => (suggesting = true)}>Suggest a change…</Button>
  {#if suggesting}<SuggestDialog {id} onclose={() => (suggesting = false)} />{/if}
{/if}
<Button icon={Copy} onclick={oncopy}>Make my own copy</Button>

<style>
  div {
    min-width: 0;
    margin: 0 var(--space-2) 0 auto;
    white-space: nowrap;
  }
</style>
