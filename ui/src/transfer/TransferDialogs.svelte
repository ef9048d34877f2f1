<!-- @component Import and export, which can begin in any view. -->
<script lang="ts" module>
  // Held here, so that it is still there after a preview that failed or was cancelled.
  const typed = $state({ text: "", url: "" });
</script>

<script lang="ts">
  import DescriptionsDialog from "./DescriptionsDialog.svelte";
  import ExportDialog from "./ExportDialog.svelte";
  import ExportNotes from "./ExportNotes.svelte";
  import { exporter } from "../shared/transfer/exporter.svelte";
  import { importer } from "../shared/transfer/importer.svelte";
  import PreviewDialog from "./PreviewDialog.svelte";
  import ReportDialog from "./ReportDialog.svelte";
  import SourceDialog from "./SourceDialog.svelte";
  import TaskDialog from "./TaskDialog.svelte";
</script>

{#if importer.stage.kind === "text" || importer.stage.kind === "url"}
  <SourceDialog {...importer.stage} bind:value={typed[importer.stage.kind]} />
{:else if importer.stage.kind === "working"}
  <TaskDialog task={importer.stage.task} />
{:else if importer.stage.kind === "preview"}
  <PreviewDialog preview={importer.stage.preview} />
{:else if importer.stage.kind === "descriptions"}
  <DescriptionsDialog names={importer.stage.names} />
{:else if importer.stage.kind === "report"}
  <ReportDialog report={importer.stage.report} />
{/if}

{#if exporter.stage.kind === "options"}
  <ExportDialog chosen={exporter.stage.chosen} />
{:else if exporter.stage.kind === "working"}
  <TaskDialog task={exporter.stage.task} />
{:else if exporter.stage.kind === "notes"}
  <ExportNotes report={exporter.stage.report} />
{/if}
