<!-- @component One request, answered twice side by side. -->
<script lang="ts">
  import Cpu from "@lucide/svelte/icons/cpu";
  import Play from "@lucide/svelte/icons/play";
  import Square from "@lucide/svelte/icons/square";
  import { onDestroy, untrack } from "svelte";
  import { commands, type ModelChoice, type Trial, type Tried } from "../../api";
  import type { Editor } from "../editor.svelte";
  import { ORIGINS } from "../../shared/playbook/origins";
  import { models } from "../../shared/models/models.svelte";
  import {
    Button,
    Dialog,
    EmptyState,
    FailureState,
    Notice,
    Segmented,
    Select,
    TextArea,
    watch,
  } from "../../shared";
  import { formatTime, isComposing, isShortcut, navigation, type Option } from "../../shared";
  import ModelPicker from "./ModelPicker.svelte";
  import { Side } from "./side.svelte";
  import SideAnswer from "./SideAnswer.svelte";

  type Mode = "without" | "revisions" | "models";

  interface Props {
    editor: Editor;
    request: string;
    mode: Mode;
    onclose: () => void;
  }

  let { editor, onclose, ...start }: Props = $props();

  const MODES: Option<Mode>[] = [
    { value: "without", label: "With and without" },
    { value: "revisions", label: "Two versions" },
    { value: "models", label: "Two models" },
  ];
  const DRAFT = "draft";
  const SIDES = [0, 1];

  let request = $state(untrack(() => start.request));
  let mode = $state(untrack(() => start.mode));
  let sides = $state.raw<Side[]>([]);
  let pickedVersions = $state<string[]>([]);
  let pickedModels = $state<ModelChoice[]>([]);

  const history = watch(() => editor.id, commands.history);
  const latest = $derived(editor.dirty ? DRAFT : (editor.playbook?.revision ?? DRAFT));
  const versions: Option<string>[] = $derived([
    ...(latest === DRAFT ? [{ value: DRAFT, label: "Unsaved changes" }] : []),
    ...(history.value ?? []).map(({ id, origin, createdAt }, index, all) => ({
      value: id,
      label: `Version ${all.length - index}${id === editor.playbook?.revision ? " (current)" : ""}`,
      note: `${ORIGINS[origin]}, ${formatTime(createdAt)}`,
    })),
  ]);
  const running = $derived(sides.some((side) => side.running));
  const ready = $derived(request.trim() !== "" && !running && history.value !== undefined);

  /** The older one is on the left, as in a diff. */
  function versionOf(side: number): string {
    const older = versions[versions.findIndex(({ value }) => value === latest) + 1]?.value;
    return pickedVersions[side] ?? (side === 0 ? older : undefined) ?? latest;
  }

  function modelOf(side: number): ModelChoice | null {
    return pickedModels[side] ?? models.settings?.choice ?? null;
  }

  function trialOf(side: number): Trial {
    const version = mode === "revisions" ? versionOf(side) : latest;
    let playbook: Tried = { kind: "revision", revision: version };
    if (version === DRAFT) playbook = { kind: "draft", draft: editor.draft };
    if (mode === "without" && side === 1) playbook = { kind: "none" };
    return { request, playbook, model: mode === "models" ? modelOf(side) : null };
  }

  function run() {
    if (ready) sides = SIDES.map((side) => new Side(trialOf(side)));
  }

  function stop() {
    sides.forEach((side) => void side.stop());
  }

  /** An answer must not stand under the heading of another set-up. */
  function change(apply: () => void) {
    stop();
    sides = [];
    apply();
  }

  function onkeydown(event: KeyboardEvent) {
    if (!isShortcut(event, "Enter") || isComposing(event)) return;
    event.preventDefault();
    run();
  }

  function toSettings() {
    onclose();
    navigation.go("settings");
  }

  $effect(() => void models.load());
  onDestroy(stop);
</script>

<Dialog
  size="large"
  title="Compare answers"
  description="See two answers to one request, side by side. No outside tools are used, and the answers are not saved."
  {onclose}
>
  {#if models.error}
    <FailureState icon={Cpu} title="The model did not load" text={models.error.message} />
  {:else if !models.settings}
    <EmptyState loading title="Loading the model settings" />
  {:else if !models.settings.choice}
    <EmptyState
      icon={Cpu}
      title="No model is set up"
      text="Set one up, and it will write both answers."
    >
      <Button variant="primary" onclick={toSettings}>Set up a model</Button>
    </EmptyState>
  {:else}
    {const { settings } = $derived(models)}
    <div class="ask">
      <Segmented
        label="What to compare"
        value={mode}
        options={MODES}
        onchange={(chosen) => change(() => (mode = chosen))}
      />
      <div class="request">
        <TextArea
          hideLabel
          label="Request"
          placeholder="A request for {editor.name || 'this playbook'}"
          rows={1}
          bind:value={request}
          {onkeydown}
        />
        {#if running}
          <Button icon={Square} onclick={stop}>Stop</Button>
        {:else}
          <Button variant="primary" icon={Play} disabled={!ready} onclick={run}>Compare</Button>
        {/if}
      </div>
      {#if history.failure}<Notice tone="danger">{history.failure.message}</Notice>{/if}
    </div>
    <div class="sides">
      {#each SIDES as side (side)}
        {const place = $derived(side === 0 ? "Left" : "Right")}
        {const choice = $derived(modelOf(side))}
        <div class="side">
          <div class="set-up" role="group" aria-label="{place} side">
            {#if mode === "revisions"}
              <Select
                hideLabel
                label="{place} version"
                options={versions}
                value={versionOf(side)}
                onchange={(version) => change(() => (pickedVersions[side] = version))}
              />
            {:else if mode === "models" && settings && choice}
              <ModelPicker
                {settings}
                {choice}
                onchange={(picked) => change(() => (pickedModels[side] = picked))}
              />
            {:else}
              <h3 class="truncate">
                {side === 0 ? `With ${editor.name || "this playbook"}` : "Without a playbook"}
              </h3>
            {/if}
          </div>
          <SideAnswer side={sides[side]} label="{place} answer" />
        </div>
      {/each}
    </div>
  {/if}
</Dialog>

<style>
  .ask {
    display: flex;
    flex-direction: column;
    align-items: flex-start;
    gap: var(--space-3);
    padding: var(--space-3) 20px var(--space-4);
  }

  .request {
    display: grid;
    grid-template-columns: 1fr auto;
    align-items: start;
    gap: var(--space-2);
    width: 100%;
  }

  .request :global(textarea) {
    max-height: 110px;
  }

  .sides {
    display: grid;
    flex: 1;
    grid-template: auto minmax(0, 1fr) auto / repeat(2, minmax(0, 1fr));
    min-height: 0;
    border-top: 1px solid var(--border);
  }

  /* The two set-ups share a row, so that the answers start on one line. */
  .side {
    display: grid;
    grid-row: 1 / -1;
    grid-template: subgrid / minmax(0, 1fr);
    min-height: 0;
  }

  .side + .side {
    border-left: 1px solid var(--border);
  }

  .set-up {
    padding: 10px 20px;
    border-bottom: 1px solid var(--border);
    background: var(--bg-pane);
  }

  h3 {
    font-weight: 550;
    line-height: var(--control-height);
  }
</style>
