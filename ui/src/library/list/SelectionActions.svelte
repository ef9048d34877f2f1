<script lang="ts">
  import ArchiveRestore from "@lucide/svelte/icons/archive-restore";
  import Trash2 from "@lucide/svelte/icons/trash-2";
  import Upload from "@lucide/svelte/icons/upload";
  import { Button } from "../../shared";
  import { exporter } from "../../shared/transfer/exporter.svelte";
  import { restore, trash } from "../actions";
  import { isAdded, isSaved, type Library } from "../library.svelte";

  let { library }: { library: Library } = $props();

  const ids = $derived([...library.selection.ids]);
  const saved = $derived(
    library.rows.filter(isSaved).filter(({ id }) => library.selection.ids.has(id)),
  );
</script>

{#if library.filter.trashed}
  <Button icon={ArchiveRestore} onclick={() => restore(library, ids)}>Restore</Button>
  <Button variant="danger" onclick={() => (library.purging = ids)}>Erase for good…</Button>
{:else}
  <Button icon={Upload} disabled={saved.length === 0} onclick={() => exporter.begin(saved)}>
    Export…
  </Button>
  <Button variant="danger" icon={Trash2} onclick={() => trash(library, ids)}>
    {saved.length === ids.length && saved.every(isAdded) ? "Remove" : "Delete"}
  </Button>
{/if}
