<!-- @component A purge really erases, so it asks first. -->
<script lang="ts">
  import { commands, type Playbook } from "../../../api";
  import { Button, Dialog, toasts } from "../../../shared";
  import { sharing } from "../../../shared/team/sharing.svelte";

  let { playbook, onclose }: { playbook: Playbook; onclose: () => void } = $props();
  let busy = $state(false);

  const elsewhere = $derived(sharing.shared.get(playbook.id)?.state === "elsewhere");
  const erasure = $derived(
    elsewhere
      ? "every version that you shared is erased for good when you next sign in to its server"
      : `every version that you shared is erased from ${sharing.host} for good`,
  );

  async function purge() {
    busy = true;
    await toasts.attempt(async () => {
      await commands.purgeReleases(playbook.id);
      toasts.show(
        `Its shared versions will be erased at the next sync${elsewhere ? " there" : ""}`,
      );
    });
    onclose();
  }
</script>

<Dialog
  title="Erase {playbook.name} from the server?"
  description="Sharing stops, and {erasure}. You keep the playbook on this device. Copies that others have downloaded cannot be taken back, so change any password or key that was in it."
  {onclose}
>
  {#snippet footer()}
    <Button onclick={onclose}>Cancel</Button>
    <Button variant="danger" {busy} onclick={purge}>Erase for good</Button>
  {/snippet}
</Dialog>
