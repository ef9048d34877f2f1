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
  description="One file with the whole library, its history and your conversations. It holds no keys."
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
    description="Your playbooks and conversations become those of the backup. A copy of the present library is kept. Folders are unlinked, and nothing that you have revoked or made private is allowed again."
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
