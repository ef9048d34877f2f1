<script lang="ts">
  import ArchiveRestore from "@lucide/svelte/icons/archive-restore";
  import DatabaseBackup from "@lucide/svelte/icons/database-backup";
  import { commands, errorOf } from "../../api";
  import { Button, Dialog, Notice, Section } from "../../shared";

  let working = $state<"back-up" | "restore" | null>(null);
  let confirming = $state<string | null>(null);
  let outcome = $state<{ tone: "success" | "danger"; message: string } | null>(null);

  async function run(kind: typeof working, work: () => Promise<string>) {
    working = kind;
    outcome = confirming = null;
    try {
      outcome = { tone: "success", message: await work() };
    } catch (thrown) {
      outcome = { tone: "danger", message: errorOf(thrown).message };
    }
    working = null;
  }

  async function backUp() {
    const today = new Date().toLocaleDateString("en-CA");
    const path = await commands.pickSavePath(`playbooks-${today}.db`);
    if (path === null) return;
    await run("back-up", async () => {
      await commands.backUp(path);
      return `Backed up to ${path}`;
    });
  }

  async function pickBackup() {
    confirming = (await commands.pickPaths("files"))[0] ?? null;
  }

  function restore(path: string | null) {
    if (path === null) return;
    return run("restore", async () => {
      const kept = await commands.restoreBackup(path);
      return `Restored. The library that it replaced is kept at ${kept}`;
    });
  }
</script>

<Section
  title="Backup"
  description="Save all your playbooks, their history and your conversations in one file. API keys are not included."
>
  <div>
    <Button icon={DatabaseBackup} busy={working === "back-up"} onclick={backUp}>Back up…</Button>
    <Button icon={ArchiveRestore} busy={working === "restore"} onclick={pickBackup}>
      Restore a backup…
    </Button>
  </div>
  {#if outcome}<Notice tone={outcome.tone}>{outcome.message}</Notice>{/if}
</Section>

{#if confirming !== null}
  <Dialog
    title="Replace the library?"
    description="The backup replaces your playbooks and conversations. A copy of what you have now is kept. Linked folders are unlinked. Permissions that you removed stay removed, and playbooks that you stopped sharing stay private."
    onclose={() => (confirming = null)}
  >
    <code dir="auto">{confirming}</code>
    {#snippet footer()}
      <Button onclick={() => (confirming = null)}>Cancel</Button>
      <Button variant="primary" onclick={() => restore(confirming)}>Restore</Button>
    {/snippet}
  </Dialog>
{/if}

<style>
  div {
    display: flex;
    gap: var(--space-2);
  }

  code {
    overflow-wrap: anywhere;
  }
</style>
