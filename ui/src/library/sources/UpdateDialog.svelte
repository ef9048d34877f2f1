<script lang="ts">
  import { commands, type InstalledPlaybook, type Side, type SourceUpdate } from "../../api";
  import { toasts } from "../../shared";
  import MergeDialog from "../sharing/review/MergeDialog.svelte";

  let { playbook, onclose }: { playbook: InstalledPlaybook; onclose: () => void } = $props();

  async function merge({ shown }: SourceUpdate, onConflict: Side | null) {
    const { id, name } = playbook;
    await commands.acceptSourceUpdate(id, shown, onConflict);
    toasts.show(onConflict === "mine" ? `Kept ${name} as it was` : `Updated ${name}`);
  }
</script>

<MergeDialog
  playbook={playbook.id}
  title="Update {playbook.name}?"
  description="This is what has changed in {playbook.source}. Your own edits are kept, and the version that you have now stays in History."
  action="Update"
  load={() => commands.reviewSourceUpdate(playbook.id)}
  {merge}
  {onclose}
/>
