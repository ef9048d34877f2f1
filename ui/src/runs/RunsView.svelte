<script lang="ts">
  import ListChecks from "@lucide/svelte/icons/list-checks";
  import Play from "@lucide/svelte/icons/play";
  import { tick, untrack } from "svelte";
  import { Button, EmptyState, isShortcut, layout, navigation, Split } from "../shared";
  import { overlay } from "../shared/overlay.svelte";
  import { isFree } from "./keys";
  import RunDetail from "./RunDetail.svelte";
  import RunList from "./RunList.svelte";
  import { runs } from "./runs.svelte";

  let runList = $state<RunList>();
  let runDetail = $state<RunDetail>();
  let entered = $state(false);

  $effect(() => {
    const id = navigation.runToOpen;
    if (id !== null) untrack(() => void enter(id));
    navigation.runToOpen = null;
  });

  // The view opens on whatever needs the user, or else on the newest run.
  $effect(() => {
    if (runs.selected === null)
      runs.selected = (runs.list?.find(({ needsYou }) => needsYou) ?? runs.list?.[0])?.id ?? null;
  });

  $effect(() => {
    if (navigation.view === "runs") void untrack(focus);
  });

  async function focus() {
    await tick();
    (entered ? runDetail : runList)?.focus();
  }

  function enter(id: string) {
    runs.selected = id;
    entered = true;
    return focus();
  }

  function leave() {
    entered = false;
    return focus();
  }

  function choosePlaybook() {
    overlay.shown = "run";
  }

  function onkeydown(event: KeyboardEvent) {
    if (!isFree(event)) return;
    if (isShortcut(event, "Mod+N")) choosePlaybook();
    else if (isShortcut(event, "Escape")) void leave();
    else return;
    event.preventDefault();
  }
</script>

<svelte:window {onkeydown} />

<Split name="runs" showDetail={entered && runs.selected !== null} initialWidth={280}>
  {#snippet list()}
    <RunList bind:this={runList} onenter={enter} onnew={choosePlaybook} />
  {/snippet}
  {#snippet detail()}
    {#if runs.selected !== null}
      {#key runs.selected}
        <RunDetail
          bind:this={runDetail}
          id={runs.selected}
          shown={navigation.view === "runs" && (entered || !layout.narrow)}
          onback={leave}
        />
      {/key}
    {:else if runs.list}
      <EmptyState
        icon={ListChecks}
        title="Take a playbook step by step"
        text="The app walks the steps and keeps the record, so none is skipped in silence. Any playbook with a numbered list runs as a checklist, with no model."
      >
        <Button variant="primary" icon={Play} onclick={choosePlaybook}>Run a playbook…</Button>
      </EmptyState>
    {/if}
  {/snippet}
</Split>
