<!-- @component Starts syncing on a first device, or joins from another. -->
<script lang="ts">
  import { untrack } from "svelte";
  import { commands, errorOf, type RecoveryWords } from "../../api";
  import { Button, Dialog, Notice, Segmented, TextArea, TextField, toasts } from "../../shared";
  import { sharing } from "../../shared/team/sharing.svelte";

  interface Props {
    mode: "start" | "join";
    /** With the new words, if it has started. */
    ondone: (words: RecoveryWords | null) => void;
    onclose: () => void;
  }

  let { mode, ondone, onclose }: Props = $props();

  let folder = $state(untrack(() => sharing.devices?.folder) ?? "");
  let through = $state<"server" | "folder">(
    untrack(() => (sharing.signedIn && folder === "" ? "server" : "folder")),
  );
  let words = $state("");
  let failure = $state.raw<ReturnType<typeof errorOf> | null>(null);
  let busy = $state(false);

  const isReady = $derived(
    (through === "server" || folder.trim() !== "") && (mode === "start" || words.trim() !== ""),
  );

  async function pick() {
    const [picked] = (await toasts.attempt(() => commands.pickPaths("folder"))) ?? [];
    if (picked) folder = picked;
  }

  async function submit(replace: boolean) {
    if (busy || !isReady) return;
    const place = through === "folder" ? folder.trim() : null;
    busy = true;
    try {
      const made = mode === "start" ? await commands.startDevices(place, replace) : null;
      if (mode === "join") await commands.joinDevices(place, words);
      await sharing.load();
      ondone(made);
    } catch (thrown) {
      failure = errorOf(thrown);
    }
    busy = false;
  }

  function onsubmit(event: SubmitEvent) {
    event.preventDefault();
    void submit(false);
  }
</script>

<Dialog
  size="medium"
  title={mode === "start" ? "Start syncing" : "Join your other devices"}
  description={mode === "start"
    ? "Do this on your first device. You get recovery words, with which your other devices join."
    : "The playbooks here and those on your other devices become one library. Nothing is deleted."}
  {onclose}
>
  <form id="devices-set-up" {onsubmit} oninput={() => (failure = null)}>
    {#if sharing.signedIn}
      <Segmented
        label="Sync through"
        value={through}
        options={[
          { value: "server", label: "Your team's server" },
          { value: "folder", label: "A folder" },
        ]}
        onchange={(value) => ([through, failure] = [value, null])}
      />
    {/if}
    {#if through === "folder"}
      <div class="path">
        <TextField label="Folder" bind:value={folder} />
        <Button type="button" onclick={pick}>Choose a folder…</Button>
      </div>
      <p class="muted">
        Choose one that Dropbox, OneDrive, Syncthing or the like keeps the same on each device.
      </p>
    {:else}
      <p class="muted">{sharing.host} stores an encrypted copy. Its admin cannot read that.</p>
    {/if}
    {#if mode === "join"}
      <TextArea
        label="Recovery words"
        hint="Twelve words. Your other device shows them here in Settings."
        spellcheck="false"
        autocomplete="off"
        bind:value={words}
      />
    {/if}
    {#if failure}<Notice tone="danger">{failure.message}</Notice>{/if}
  </form>
  {#snippet footer()}
    <Button onclick={onclose}>Cancel</Button>
    {#if failure?.code === "already-syncing" && mode === "start"}
      <Button variant="danger" {busy} onclick={() => submit(true)}>Delete it and start over</Button>
    {:else}
      <Button variant="primary" type="submit" form="devices-set-up" disabled={!isReady} {busy}>
        {mode === "start" ? "Start" : "Join"}
      </Button>
    {/if}
  {/snippet}
</Dialog>

<style>
  form {
    display: grid;
    justify-items: stretch;
    gap: var(--space-3);
  }

  .path {
    display: grid;
    grid-template-columns: minmax(0, 1fr) auto;
    gap: var(--space-2);
    align-items: end;
  }
</style>
