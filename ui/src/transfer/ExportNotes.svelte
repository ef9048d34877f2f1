<script lang="ts">
  import type { ExportReport } from "../api";
  import { Button, Dialog, Notice, plural } from "../shared";
  import Browser from "./Browser.svelte";
  import { exporter } from "../shared/transfer/exporter.svelte";

  let { report }: { report: ExportReport } = $props();

  const names = $derived([...new Set(report.notes.map(({ name }) => name))]);
  const notesOn = (name: string) => report.notes.filter((note) => note.name === name);
</script>

<Dialog
  title="Exported {plural(report.count, 'playbook')}"
  description="Other apps will treat {plural(
    names.length,
    'playbook',
  )} differently. Your library is unchanged."
  size="large"
  onclose={() => exporter.close()}
>
  <Browser
    label="Playbooks with notes"
    items={names}
    title={(name) => name}
    subtitle={(name) => notesOn(name)[0]?.message ?? ""}
  >
    {#snippet detail(name)}
      <p class="muted">{plural(notesOn(name).length, "note")}</p>
      {#each notesOn(name) as note (note)}<Notice>{note.message}</Notice>{/each}
    {/snippet}
  </Browser>
  {#snippet footer()}
    <Button variant="primary" onclick={() => exporter.close()}>Done</Button>
  {/snippet}
</Dialog>
