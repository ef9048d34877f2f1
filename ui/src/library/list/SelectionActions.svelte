<!-- @component What can be done to the selected playbooks. -->
<script lang="ts">
  import ArchiveRestore from "@lucide/svelte/icons/archive-restore";
  import Globe from "@lucide/svelte/icons/globe";
  import Lock from "@lucide/svelte/icons/lock";
  import Power from "@lucide/svelte/icons/power";
  import PowerOff from "@lucide/svelte/icons/power-off";
  import Tag from "@lucide/svelte/icons/tag";
  import Trash2 from "@lucide/svelte/icons/trash-2";
  import Upload from "@lucide/svelte/icons/upload";
  import { Button, layout, toasts, type Icon } from "../../shared";
  import { sharing } from "../../shared/team/sharing.svelte";
  import { exporter } from "../../shared/transfer/exporter.svelte";
  import { restore, trash } from "../actions";
  import { isAdded, isSaved, type Library } from "../library.svelte";
  import { only } from "../selection";
  import { stopSharing, switchAll } from "./bulk";
  import ShareDialog from "./ShareDialog.svelte";
  import TagDialog from "./TagDialog.svelte";

  let { library }: { library: Library } = $props();

  let dialog = $state<"tag" | "share" | null>(null);
  /** The label of the action that is under way. */
  let busy = $state<string | null>(null);

  const rows = $derived(library.rows.filter(({ id }) => library.selection.ids.has(id)));
  const ids = $derived(rows.map(({ id }) => id));
  const saved = $derived(rows.filter(isSaved));
  const size = $derived(layout.narrow ? "small" : "medium");
  const onclose = () => (dialog = null);

  async function perform(label: string, run: () => unknown) {
    if (busy !== null) return;
    busy = label;
    await toasts.attempt(run);
    busy = null;
  }
</script>

{#snippet action(label: string, icon: Icon, run: () => unknown)}
  <Button
    {icon}
    {size}
    disabled={saved.length === 0}
    busy={busy === label}
    onclick={() => perform(label, run)}
  >
    {label}
  </Button>
{/snippet}

<div
  class={{ narrow: layout.narrow }}
  role="group"
  aria-label="Actions for the selection"
  data-selection
>
  {#if library.filter.trashed}
    {@render action("Restore", ArchiveRestore, () => restore(library, ids))}
    <Button variant="danger" {size} onclick={() => (library.purging = ids)}>Erase for good…</Button>
  {:else}
    {@render action("Tag…", Tag, () => (dialog = "tag"))}
    {@render action("Export…", Upload, () => exporter.begin(saved))}
    {@render action("Switch on", Power, () => switchAll(saved, true))}
    {@render action("Switch off", PowerOff, () => switchAll(saved, false))}
    {#if sharing.hasServer}
      {@render action("Share with your team…", Globe, () => (dialog = "share"))}
      {@render action("Stop sharing", Lock, () => stopSharing(saved))}
    {/if}
    <Button variant="danger" icon={Trash2} {size} onclick={() => trash(library, ids)}>
      {rows.every(isAdded) ? "Remove" : "Delete"}
    </Button>
  {/if}
  <Button variant="ghost" {size} onclick={() => library.select(only(library.selection.current))}>
    Clear selection
  </Button>
</div>

{#if dialog === "tag"}
  <TagDialog playbooks={saved} known={library.tags} {onclose} />
{:else if dialog === "share"}
  <ShareDialog {rows} {onclose} />
{/if}

<style>
  div {
    display: grid;
    grid-template-columns: 1fr 1fr;
    gap: var(--space-2);
  }

  .narrow {
    display: flex;
    flex-wrap: wrap;
    gap: 6px;
  }
</style>
