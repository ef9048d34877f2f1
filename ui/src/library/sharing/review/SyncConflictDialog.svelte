<script lang="ts">
  import { commands, type Playbook, type SyncConflict } from "../../../api";
  import { Notice } from "../../../shared";
  import ReviewDialog, { type Choice } from "../../../shared/team/ReviewDialog.svelte";
  import SideBySide from "./SideBySide.svelte";

  let { playbook, onclose }: { playbook: Playbook; onclose: () => void } = $props();

  function choices({ theirs, isCoOwned }: SyncConflict): Choice[] {
    const keep = (side: "mine" | "theirs") => () =>
      commands.resolveSyncConflict(playbook.id, theirs, side);
    return [
      { label: isCoOwned ? "Keep the team's" : "Keep the other device's", run: keep("theirs") },
      { label: "Keep this device's", run: keep("mine") },
    ];
  }
</script>

<ReviewDialog
  size="wide"
  title="{playbook.name} was changed in two places"
  description="The version that you keep is used everywhere, with none of the other’s changes. The other stays in the history."
  load={() => commands.syncConflict(playbook.id)}
  {choices}
  {onclose}
>
  {#snippet children({ diff, theirName, isCoOwned })}
    {const there = $derived(isCoOwned ? "On the team's server" : "On the other device")}
    {#if theirName !== playbook.name}<Notice>
        {there} it is named {theirName}.
      </Notice>{/if}
    {#each diff as file (file)}
      <SideBySide {file} left={there} right="On this device" />
    {/each}
  {/snippet}
</ReviewDialog>
