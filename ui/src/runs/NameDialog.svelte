<script lang="ts">
  import { untrack } from "svelte";
  import { commands, type Run } from "../api";
  import { Button, Dialog, TextField, toasts } from "../shared";

  let { run, onclose }: { run: Run; onclose: () => void } = $props();
  const id = $props.id();

  let label = $state(untrack(() => run.label));

  async function onsubmit(event: SubmitEvent) {
    event.preventDefault();
    await toasts.attempt(() => commands.labelRun(run.id, label).then(onclose));
  }
</script>

<Dialog title="Name this run" {onclose}>
  <form {id} {onsubmit}>
    <TextField
      label="Name"
      hint="For example a ticket's number. You can search for it."
      placeholder="INC-2041"
      onfocus={(event) => event.currentTarget.select()}
      bind:value={label}
    />
  </form>
  {#snippet footer()}
    <Button onclick={onclose}>Cancel</Button>
    <Button variant="primary" type="submit" form={id}>Save</Button>
  {/snippet}
</Dialog>
