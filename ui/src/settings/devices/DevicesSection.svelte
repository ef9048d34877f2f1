<script lang="ts">
  import { commands, errorOf, type RecoveryWords } from "../../api";
  import { Button, Notice, Section, toasts } from "../../shared";
  import { sharing } from "../../shared/team/sharing.svelte";
  import DeviceList from "./DeviceList.svelte";
  import SetUpDialog from "./SetUpDialog.svelte";
  import WordsDialog from "./WordsDialog.svelte";

  let setUp = $state<"start" | "join" | null>(null);
  let shown = $state.raw<{ words: RecoveryWords; isNew: boolean } | null>(null);
  let syncing = $state(false);

  async function sync() {
    syncing = true;
    try {
      await commands.syncDevices();
    } catch (thrown) {
      // The status says it too, and goes on saying it.
      toasts.show(errorOf(thrown).message);
    }
    await sharing.load();
    syncing = false;
  }

  function ondone(words: RecoveryWords | null) {
    setUp = null;
    shown = words && { words, isNew: true };
    void sync();
  }
</script>

<Section
  title="Your devices"
  description="Keep all your playbooks, private ones too, on each of your computers. They travel encrypted, so only your devices can read them. Conversations stay where they are."
>
  {#if sharing.devices}
    {const status = $derived(sharing.devices)}
    <DeviceList
      {status}
      {syncing}
      onsync={sync}
      onnewwords={ondone}
      onshowwords={(words) => (shown = { words, isNew: false })}
    />
    {#each status.troubles as { code, message } (message)}
      <Notice tone={code === "offline" || code === "waiting" ? "neutral" : "warning"}>
        {message}
        {#snippet actions()}
          {#if code === "words-needed" || code === "wrong-words"}
            <Button size="small" onclick={() => (setUp = "join")}>Enter the words…</Button>
          {:else if code === "not-found"}
            <Button size="small" onclick={() => (setUp = "join")}>It has moved…</Button>
          {/if}
        {/snippet}
      </Notice>
    {/each}
    {#if status.words === "memory"}
      <Notice tone="warning">
        The recovery words could not be saved in this computer's password storage (its keyring), so
        you will be asked for them again after the app has closed.
      </Notice>
    {/if}
  {:else if sharing.status}
    <div>
      <Button onclick={() => (setUp = "start")}>Start syncing…</Button>
      <Button onclick={() => (setUp = "join")}>Join your other devices…</Button>
    </div>
  {/if}
</Section>

{#if setUp}<SetUpDialog mode={setUp} {ondone} onclose={() => (setUp = null)} />{/if}
{#if shown}<WordsDialog {...shown} onclose={() => (shown = null)} />{/if}

<style>
  div {
    display: flex;
    flex-wrap: wrap;
    gap: var(--space-2);
  }
</style>
