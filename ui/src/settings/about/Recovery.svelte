<!-- @component The ways out of a damaged library. Each keeps the damaged file, and starts the app again. -->
<script lang="ts">
  import { commands, type Replacement } from "../../api";
  import { Button, formatTime, toasts, watch } from "../../shared";

  const about = watch(() => true, commands.about);
  const backedUpAt = $derived(about.value?.backedUpAt);
  let working = $state<Replacement["kind"] | null>(null);

  async function recover(replacement: Replacement) {
    if (working) return;
    working = replacement.kind;
    await toasts.attempt(() => commands.recoverLibrary(replacement));
    working = null;
  }

  async function pickBackup() {
    const [path] = await commands.pickPaths("files");
    if (path !== undefined) await recover({ kind: "backup", path });
  }
</script>

{#if about.value}
  <div class="recovery">
    <p>
      {#if backedUpAt}
        The last automatic backup is from {formatTime(backedUpAt)}.
      {:else}
        There is no automatic backup.
      {/if}
      Whatever you choose, the damaged file is kept in the library's <code>replaced</code> folder.
    </p>
    <div class="choices">
      {#if backedUpAt}
        <Button
          variant="primary"
          busy={working === "automatic-backup"}
          onclick={() => recover({ kind: "automatic-backup" })}
        >
          Go back to that backup
        </Button>
      {/if}
      <Button busy={working === "backup"} onclick={pickBackup}>Choose a backup…</Button>
      <Button busy={working === "empty"} onclick={() => recover({ kind: "empty" })}>
        Start with an empty library
      </Button>
    </div>
  </div>
{/if}

<style>
  .recovery {
    display: flex;
    flex-direction: column;
    gap: var(--space-3);
    max-width: 440px;
  }

  .choices {
    display: flex;
    flex-wrap: wrap;
    gap: var(--space-2);
  }
</style>
