<script lang="ts">
  import type { DraftFile } from "../../api";
  import { Button, Dialog, TextField } from "../../shared";
  import { isTaken } from "../drafts";

  interface Props {
    files: DraftFile[];
    renaming?: DraftFile;
    onsubmit: (path: string) => void;
    onclose: () => void;
  }

  let { files, renaming, onsubmit, onclose }: Props = $props();

  const id = $props.id();
  let typed = $derived(renaming?.path ?? "");

  const path = $derived(typed.trim());
  const taken = $derived(
    isTaken(
      path,
      files.filter((file) => file !== renaming),
    ),
  );

  function submit(event: SubmitEvent) {
    event.preventDefault();
    if (path && !taken) onsubmit(path);
  }
</script>

<Dialog title={renaming ? "Rename the file" : "New file"} {onclose}>
  <form {id} onsubmit={submit}>
    <TextField
      label="File name"
      placeholder="references/notes.md"
      hint="Use a slash to put it in a folder."
      error={taken ? "The playbook already has a file with this name. Choose another." : null}
      bind:value={typed}
    />
  </form>
  {#snippet footer()}
    <Button onclick={onclose}>Cancel</Button>
    <Button variant="primary" type="submit" form={id} disabled={!path || taken}>
      {renaming ? "Rename" : "Add"}
    </Button>
  {/snippet}
</Dialog>
