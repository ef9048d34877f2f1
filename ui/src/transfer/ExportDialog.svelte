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
  description="A zip with a folder for each playbook, holding its files exactly as they are saved."
  onclose={() => exporter.close()}
>
  <Switch
    label="Portable"
    hint="Rewrites the frontmatter so that strict tools accept it. Other keys move under metadata, and you are told what will no longer be honoured."
    bind:checked={portable}
  />
  {#snippet footer()}
    <Button onclick={() => exporter.close()}>Cancel</Button>
    <Button variant="primary" onclick={() => exporter.run(chosen, portable)}>Save the zip…</Button>
  {/snippet}
</Dialog>
