<script lang="ts">
  import DatabaseZap from "@lucide/svelte/icons/database-zap";
  import { SvelteSet } from "svelte/reactivity";
  import { commands, errorOf, handleClosing } from "./api";
  import { chat } from "./chat/chat.svelte";
  import ChatView from "./chat/ChatView.svelte";
  import Rail from "./Rail.svelte";
  import { models } from "./shared/models/models.svelte";
  import { FailureState, navigation, Toaster, type View } from "./shared";
  import Shell from "./shell/Shell.svelte";
  import Trouble from "./shell/Trouble.svelte";

  // The window opens on chat, so the others are loaded when they are first shown.
  const views = {
    chat: () => ({ default: ChatView }),
    library: () => import("./library/LibraryView.svelte"),
    runs: () => import("./runs/RunsView.svelte"),
    inbox: () => import("./inbox/InboxView.svelte"),
    settings: () => import("./settings/SettingsView.svelte"),
  };

  // A view stays mounted once it was seen, so a running turn or a half-typed field outlives a switch.
  const visited = new SvelteSet<View>();
  $effect.pre(() => void visited.add(navigation.view));

  let welcomed = $state(true);

  $effect(handleClosing);
  $effect(() => models.listen());

  async function start() {
    // Side by side, so that the first paint already has the conversations.
    void chat.refresh();
    await Promise.all([models.load(), commands.startup()]);
    welcomed = models.settings?.welcomed ?? true;
  }

  const started = start();
</script>

<div class="app">
  {#await started then}
    {#if welcomed}
      <Rail />
      <div class="work">
        <Trouble />
        <main>
          {#each visited as view (view)}
            <div class="view" hidden={navigation.view !== view}>
              {#await views[view]() then { default: Shown }}<Shown />{/await}
            </div>
          {/each}
        </main>
      </div>
    {:else}
      <main>
        {#await import("./settings/Welcome.svelte") then { default: Welcome }}<Welcome
            ondone={() => (welcomed = true)}
          />{/await}
      </main>
    {/if}
    <Shell bind:welcomed />
  {:catch thrown}
    <main>
      <FailureState
        icon={DatabaseZap}
        title="Playbooks could not start"
        text={errorOf(thrown).message}
      >
        {#if errorOf(thrown).code === "damaged-library"}
          {#await import("./settings/about/Recovery.svelte") then { default: Recovery }}<Recovery
            />{/await}
        {/if}
      </FailureState>
    </main>
  {/await}
</div>
<Toaster raised={navigation.view === "chat"} />

<style>
  .app {
    display: flex;
    height: 100%;
  }

  .work,
  main,
  .view {
    display: flex;
    flex: 1;
    flex-direction: column;
    min-width: 0;
    min-height: 0;
  }
</style>
