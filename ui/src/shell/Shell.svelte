<!-- @component What reaches the main window from outside its views: places, drops and window-wide keys. -->
<script lang="ts">
  import { onMount } from "svelte";
  import { on } from "svelte/events";
  import { agents } from "../shared/agents.svelte";
  import { commands, onRequest, quit, type Place } from "../api";
  import { inbox } from "../inbox/inbox.svelte";
  import { runs } from "../runs/runs.svelte";
  import { runFiles } from "../shared/run/files.svelte";
  import { starter } from "../shared/run/starter.svelte";
  import {
    afterFirstPaint,
    awaitFirstPaint,
    isComposing,
    isShortcut,
    navigation,
    toasts,
  } from "../shared";
  import { schedules } from "../shared/schedule/schedules.svelte";
  import { sharing } from "../shared/team/sharing.svelte";
  import DropOverlay from "../transfer/DropOverlay.svelte";
  import { exporter } from "../shared/transfer/exporter.svelte";
  import { importer } from "../shared/transfer/importer.svelte";
  import { overlay } from "../shared/overlay.svelte";

  /** The views are hidden by the welcome until `welcomed`, which going to one of them sets. */
  let { welcomed = $bindable() }: { welcomed: boolean } = $props();

  afterFirstPaint(() =>
    onRequest("placesWaiting", async () => {
      for (const place of await commands.takePlaces()) await goTo(place);
    }),
  );

  const overlays = {
    finder: () => import("./Palette.svelte"),
    run: () => import("../runs/start/RunPicker.svelte"),
    shortcuts: () => import("./ShortcutsDialog.svelte"),
  };

  // The first key may be the Ctrl of Ctrl+K, and what is typed next must not wait for the finder to load.
  onMount(() => on(window, "keydown", overlays.finder, { once: true, capture: true }));
  onMount(() => awaitFirstPaint().then(commands.painted));
  afterFirstPaint(() => sharing.watch());
  afterFirstPaint(() => runs.watch());
  afterFirstPaint(() => agents.watch());
  afterFirstPaint(() => inbox.watch());
  afterFirstPaint(() => schedules.watch());

  async function openLink(link: string) {
    await sharing.load();
    if (sharing.signedIn) return navigation.browsePublic(link);
    navigation.openSettings("sharing");
    toasts.show("Sign in to your team's server, and then open the link again");
  }

  async function goTo(place: Place) {
    close();
    if (place.kind === "import") return importer.addPaths(place.paths);
    welcomed = true;
    if (place.kind === "chat") navigation.openConversation(place.conversation);
    else if (place.kind === "playbook") navigation.openPlaybook(place.id);
    else if (place.kind === "run") navigation.openRun(place.id);
    else if (place.kind === "start") starter.open({ name: place.name, inputs: place.arguments });
    else if (place.kind === "sharing") navigation.openSettings("sharing");
    else if (place.kind === "link") await openLink(place.link);
    else navigation.go(place.kind);
  }

  function close() {
    overlay.shown = null;
  }

  function toggle(shown: typeof overlay.shown) {
    if (overlay.shown === shown) close();
    else if (overlay.shown || !document.querySelector("[role=dialog]")) overlay.shown = shown;
  }

  function onkeydown(event: KeyboardEvent) {
    if (event.defaultPrevented || isComposing(event)) return;
    const typing = document.activeElement?.matches("input, textarea, [contenteditable]");
    if (isShortcut(event, "Mod+Q")) void quit();
    else if (isShortcut(event, "Mod+O")) void importer.pick("files");
    else if (welcomed && isShortcut(event, "Mod+K")) toggle("finder");
    else if (isShortcut(event, "Mod+/") || (event.key === "?" && !typing)) toggle("shortcuts");
    else return;
    event.preventDefault();
  }
</script>

<svelte:window {onkeydown} />

<DropOverlay onimport={(paths) => importer.addPaths(paths)} />
{#if importer.stage.kind !== "idle" || exporter.stage.kind !== "idle"}
  {#await import("../transfer/TransferDialogs.svelte") then { default: Dialogs }}<Dialogs />{/await}
{/if}
{#if overlay.shown}
  {#await overlays[overlay.shown]() then { default: Overlay }}<Overlay onclose={close} />{/await}
{/if}
{#each runFiles.waiting.slice(0, 1) as path (path)}
  {#await import("../runs/ReceiveDialog.svelte") then { default: ReceiveDialog }}
    <ReceiveDialog {path} onopened={() => (welcomed = true)} onclose={() => runFiles.next()} />
  {/await}
{/each}
{#if starter.wanted}
  {#await import("../runs/start/StartDialog.svelte") then { default: StartDialog }}
    {#key starter.wanted}
      <StartDialog wanted={starter.wanted} onclose={() => starter.close()} />
    {/key}
  {/await}
{/if}
{#if schedules.wanted}
  {#await import("../inbox/ScheduleDialog.svelte") then { default: ScheduleDialog }}
    {#if schedules.wanted}
      <ScheduleDialog wanted={schedules.wanted} onclose={() => (schedules.wanted = null)} />
    {/if}
  {/await}
{/if}
