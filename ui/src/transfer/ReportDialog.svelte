<script lang="ts">
  import type { ImportReport } from "../api";
  import { Badge, Button, Dialog } from "../shared";
  import Browser from "./Browser.svelte";
  import { importer } from "../shared/transfer/importer.svelte";
  import { headline, sourceName, STATUSES, tally, written } from "../shared/transfer/outcomes";
  import Remarks from "./Remarks.svelte";

  let { report }: { report: ImportReport } = $props();
  let undoing = $state(false);

  const { sorted, summary } = $derived(tally(report.items, (item) => item.status, STATUSES));

  async function undo() {
    undoing = true;
    await importer.undo(report).finally(() => (undoing = false));
  }
</script>

<Dialog
  title={headline(report)}
  description={summary}
  size="large"
  onclose={() => importer.close()}
>
  <Browser
    label="What the import did"
    items={sorted}
    title={(item) => item.name ?? sourceName(item.source)}
    subtitle={(item) => item.error ?? sourceName(item.source)}
  >
    {#snippet marks({ status })}
      <Badge tone={STATUSES[status].tone}>{STATUSES[status].label}</Badge>
    {/snippet}
    {#snippet detail(item)}<Remarks {item} />{/snippet}
  </Browser>
  {#snippet footer()}
    {#if written(report) > 0}<Button busy={undoing} onclick={undo}>Undo the import</Button>{/if}
    <Button variant="primary" onclick={() => importer.close()}>Done</Button>
  {/snippet}
</Dialog>
