<!-- @component Saves a run as a file for a colleague, and says first what goes with it. -->
<script lang="ts">
  import { commands, errorOf, type Run } from "../api";
  import { Button, Dialog, Notice, toasts, watch } from "../shared";
  import { fileNameOf, RUN_EXTENSION } from "../shared/run/files.svelte";

  let { run, onclose }: { run: Run; onclose: () => void } = $props();

  const credentials = watch(() => run.id, commands.credentialsInRun);
  const running = $derived(run.status === "running");
  let refusal = $state<string | null>(null);
  const failure = $derived(refusal ?? credentials.failure?.message);

  async function save() {
    try {
      const picked = await commands.pickSavePath(fileNameOf(run, RUN_EXTENSION));
      if (picked === null) return;
      await commands.handOverRun(run.id, picked);
      toasts.show(`Saved to ${picked}. Send it to your colleague.`);
      onclose();
    } catch (thrown) {
      refusal = errorOf(thrown).message;
    }
  }
</script>

<Dialog title="Hand over this run" {onclose}>
  <div>
    <p>Your colleague opens the file in Playbooks, and goes on from where you are.</p>
    <p>
      The playbook goes with it, and so do the inputs, outputs, notes and attached files. Your
      approvals and secrets do not: your colleague is asked for their own.
    </p>
    {#if credentials.value?.length}
      <Notice tone="warning">
        Check the playbook before you send it.
        {#each credentials.value as { path, line, kind }, index (index)}
          <p>Line {line} of {path} looks like {kind}.</p>
        {/each}
      </Notice>
    {/if}
    {#if running}<Notice tone="warning">
        A step is running. Wait for it, or pause the run first.
      </Notice>{/if}
    {#if failure}<Notice tone="danger">{failure}</Notice>{/if}
  </div>
  {#snippet footer()}
    <Button onclick={onclose}>Cancel</Button>
    <Button variant="primary" disabled={running || credentials.stale} onclick={save}>
      Save the file…
    </Button>
  {/snippet}
</Dialog>

<style>
  div {
    display: grid;
    gap: var(--space-3);
  }
</style>
