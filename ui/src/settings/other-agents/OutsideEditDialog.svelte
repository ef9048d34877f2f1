<script lang="ts">
  import { commands, type Keep, type MirrorId, type OutsideEdit } from "../../api";
  import { DiffView, Notice, toasts } from "../../shared";
  import { revealed } from "../../shared/team/diffs";
  import ReviewDialog from "../../shared/team/ReviewDialog.svelte";

  interface Props {
    mirror: MirrorId;
    folder: string;
    onclose: () => void;
  }

  let { mirror, folder, onclose }: Props = $props();

  async function settle({ shown }: OutsideEdit, keep: Keep) {
    const done = keep === "folder" ? `Saved ${folder}` : `Discarded the edit of ${folder}`;
    await commands.settleOutsideEdit(mirror, folder, shown, keep);
    toasts.show(done);
  }
</script>

<ReviewDialog
  title="Keep this edit of {folder}?"
  description="The copy in the other agent's folder was edited. It is not updated until you decide."
  load={() => commands.reviewOutsideEdit(mirror, folder)}
  choices={(edit) => [
    { label: "Discard the edit", run: () => settle(edit, "library") },
    { label: "Save to my library", variant: "primary", run: () => settle(edit, "folder") },
  ]}
  {onclose}
>
  {#snippet children({ notes, diff })}
    {#each notes as note (note)}<Notice tone="accent">{note}</Notice>{/each}
    <DiffView files={revealed(diff)} />
  {/snippet}
</ReviewDialog>
