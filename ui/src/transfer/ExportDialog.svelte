<script lang="ts">
  import { Button, Dialog, plural, Switch } from "../shared";
  import { exporter, type Chosen } from "../shared/transfer/exporter.svelte";

  let { chosen }: { chosen: Chosen } = $props();
  let portable = $state(false);

  const subject = $derived.by(() => {
    if (!chosen) return "all playbooks";
    return chosen.length === 1 ? chosen[0]?.name : plural(chosen.length, "playbook");
  });
</script>

<Dialog
  title="Export {subject}"
  description="You get a zip file with a folder for each playbook, and its files exactly as they are saved."
  onclose={() => exporter.close()}
>
  <Switch
    label="Adjust for other apps"
    hint="Some apps reject a playbook with settings that they do not know. This moves those settings aside in the exported copy, and tells you which will stop working there."
    bind:checked={portable}
  />
  {#snippet footer()}
    <Button onclick={() => exporter.close()}>Cancel</Button>
    <Button variant="primary" onclick={() => exporter.run(chosen, portable)}>Save the zip…</Button>
  {/snippet}
</Dialog>
