<!-- @component What needs attention, by kind. It stands where the list does, so a playbook is mended beside it. -->
<script lang="ts">
  import CircleCheck from "@lucide/svelte/icons/circle-check";
  import SearchX from "@lucide/svelte/icons/search-x";
  import { Button, EmptyState, FailureState } from "../../shared";
  import { importer } from "../../shared/transfer/importer.svelte";
  import type { Library } from "../library.svelte";
  import { everything, only } from "../selection";
  import TeamUpdateDialog from "../sharing/review/UpdateDialog.svelte";
  import { sources } from "../sources/sources.svelte";
  import SourceUpdateDialog from "../sources/UpdateDialog.svelte";
  import AttentionGroup from "./AttentionGroup.svelte";
  import AttentionRow from "./AttentionRow.svelte";
  import { grouped, type Group, type Item } from "./groups";
  import TwinsDialog from "./TwinsDialog.svelte";

  interface Props {
    library: Library;
    /** The user wants to go on to what is selected. */
    onenter: () => void;
    /** The same, to its tests. */
    ontest: () => void;
  }

  let { library, onenter, ontest }: Props = $props();

  /** Each line that the arrow keys stop at. */
  const LINES = "header, li, ul + p";
  let view: HTMLElement;
  let reviewing = $state.raw<Item | null>(null);
  /** Which of the lines had the focus last. */
  let place: number | null = null;

  const { attention } = $derived(library);
  const groups = $derived.by(() => {
    const found = new Set(library.order);
    const isFound = ({ playbook, twin }: Item) =>
      found.has(playbook.id) || (twin && found.has(twin.id));
    return attention.items && grouped(attention.items.filter(isFound));
  });
  const lines = () => [...view.querySelectorAll(LINES)];
  const onclose = () => (reviewing = null);

  // A row that is mended takes the focus with it. The row that moves up gets it.
  $effect(() => {
    void [groups, reviewing, importer.stage];
    const timer = setTimeout(() => {
      if (place !== null && document.activeElement === document.body) focus();
    });
    return () => clearTimeout(timer);
  });

  export function focus(): void {
    const all = lines();
    ((all[place ?? 0] ?? all.at(-1))?.querySelector("button") ?? view).focus();
  }

  function onfocusin({ target }: FocusEvent) {
    const index = lines().findIndex((line) => target instanceof Node && line.contains(target));
    if (index >= 0) place = index;
  }

  function onkeydown(event: KeyboardEvent) {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step === undefined || place === null) return;
    event.preventDefault();
    const [from = [], to = []] = [place, place + step].map((index) => [
      ...(lines()[index]?.querySelectorAll("button") ?? []),
    ]);
    (to[from.findIndex((button) => button === event.target)] ?? to[0])?.focus();
  }

  async function open({ playbook }: Item, tab: "write" | "test") {
    await library.select(only(playbook.id));
    if (library.editor?.id !== playbook.id) return;
    (tab === "write" ? onenter : ontest)();
  }

  async function select({ items }: Group) {
    const ids = items.map(({ playbook }) => playbook.id);
    await library.select(everything(only(null), ids));
    onenter();
    attention.shown = false;
  }
</script>

<!-- It only passes the arrow keys on among its buttons. -->
<!-- svelte-ignore a11y_no_noninteractive_element_interactions -->
<div
  bind:this={view}
  role="group"
  aria-label="Needs attention"
  tabindex="-1"
  {onfocusin}
  {onkeydown}
>
  {#if attention.failure}
    <FailureState
      title="Your playbooks could not be checked"
      text={attention.failure}
      onretry={attention.load}
    />
  {:else if !groups}
    <EmptyState loading title="Checking every playbook" />
  {:else}
    {#each groups as group (group.kind)}
      <AttentionGroup {group} onselect={() => select(group)}>
        {#snippet row(item)}
          <AttentionRow
            {item}
            current={item.playbook.id === library.selection.current}
            outdated={attention.isOutdated(item.playbook)}
            onopen={(tab) => open(item, tab)}
            onreview={() => (reviewing = item)}
          />
        {/snippet}
      </AttentionGroup>
    {:else}
      {#if library.listed?.query}
        <EmptyState icon={SearchX} title="Nothing that needs attention matches">
          <Button onclick={() => library.show({ query: "" })}>Show all</Button>
        </EmptyState>
      {:else}
        <EmptyState
          icon={CircleCheck}
          title="Nothing needs attention"
          text="Updates, failing tests, problems, and playbooks that are alike or never used will show here."
        />
      {/if}
    {/each}
  {/if}
</div>

{#each reviewing ? [reviewing] : [] as { key, playbook, about, twin } (key)}
  <!-- Not reactive: a dialog's work goes on after the update has left the list. -->
  {const installed = sources.waiting.find(({ id }) => id === playbook.id)}
  {#if twin}
    <TwinsDialog {library} pair={[playbook, twin]} {onclose} />
  {:else if about.kind === "team-update"}
    <TeamUpdateDialog {playbook} {onclose} />
  {:else if installed}
    <SourceUpdateDialog playbook={installed} {onclose} />
  {/if}
{/each}

<style>
  div {
    display: flex;
    flex: 1 1 0;
    flex-direction: column;
    min-height: 0;
    overflow-y: auto;
    outline: none;
    scroll-padding-top: 32px;
  }
</style>
