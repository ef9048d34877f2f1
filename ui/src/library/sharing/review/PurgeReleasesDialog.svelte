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
      ? "its server erases all that it was ever sent of it, once you sign in there again"
      : `${sharing.host} erases all that it was ever sent of it`,
  );

  async function purge() {
    busy = true;
    await toasts.attempt(async () => {
      await commands.purgeReleases(playbook.id);
      toasts.show(`Its releases will be erased at the next sync${elsewhere ? " there" : ""}`);
    });
    onclose();
  }
</script>

<Dialog
  title="Erase every release of {playbook.name}?"
  description="It becomes private, and {erasure}. This device keeps the playbook. What others have already downloaded cannot be recalled, so change any credential that it held."
  {onclose}
>
  {#snippet footer()}
    <Button onclick={onclose}>Cancel</Button>
    <Button variant="danger" {busy} onclick={purge}>Erase releases</Button>
  {/snippet}
</Dialog>
