<!-- @component One of the file's lists: its entries as cards that can be added, moved and removed. -->
<script lang="ts" generics="T">
  import ArrowDown from "@lucide/svelte/icons/arrow-down";
  import ArrowUp from "@lucide/svelte/icons/arrow-up";
  import Plus from "@lucide/svelte/icons/plus";
  import Trash2 from "@lucide/svelte/icons/trash-2";
  import { onDestroy, tick, type Snippet } from "svelte";
  import type { FormEntry } from "../../api";
  import { Button, IconButton, isShortcut, Section, toasts, type Toast } from "../../shared";
  import type { PlanFile } from "./file.svelte";
  import Problems from "./Problems.svelte";

  interface Props {
    plan: PlanFile;
    /** The list's key in the file. */
    key: string;
    title: string;
    description: string;
    noun: string;
    entries: FormEntry<T>[];
    /** Whether the order means something. */
    ordered?: boolean;
    /** What each button adds, by its label. */
    adders: Record<string, T>;
    card: Snippet<[fields: T, index: number]>;
    /** More beside the buttons that add. */
    children?: Snippet;
  }

  let {
    plan,
    key,
    title,
    description,
    noun,
    entries = $bindable(),
    ordered = false,
    adders,
    card,
    children,
  }: Props = $props();

  let list = $state<HTMLElement>();
  let buttons: HTMLElement;
  /** An entry that was just added is not at fault for being empty, until it is left. */
  let fresh = $state.raw<FormEntry<T>>();

  async function add(fields: T) {
    entries.push({ origin: null, fields: structuredClone(fields) });
    await tick();
    list?.lastElementChild?.querySelector<HTMLElement>("input, textarea")?.focus();
    fresh = entries.at(-1);
  }

  async function move(from: number, to: number) {
    const [entry, focused] = [entries[from], document.activeElement];
    if (!entry || !entries[to]) return;
    entries.splice(from, 1);
    entries.splice(to, 0, entry);
    await tick();
    // A node that moves loses the focus, and a button that is now disabled cannot have it back.
    const usable = focused instanceof HTMLElement && !focused.matches(":disabled");
    (usable ? focused : list?.children[to]?.querySelector<HTMLElement>("input, textarea"))?.focus();
  }

  function remove(entry: FormEntry<T>, index: number) {
    const from = entries;
    from.splice(index, 1);
    buttons.querySelector("button")?.focus({ preventScroll: true });
    // In a form that was read anew, its origin would be another entry's.
    const undo = () =>
      entries.splice(index, 0, entries === from ? entry : { ...entry, origin: null });
    undos.push(toasts.show(`Removed ${noun} ${index + 1}`, { undo }));
  }

  // Once the form has gone, the file may change in ways that an undo here would overwrite.
  const undos: Toast[] = [];
  onDestroy(() => undos.forEach((toast) => void toasts.dismiss(toast)));

  function onkeydown(event: KeyboardEvent, index: number) {
    const by = isShortcut(event, "Alt+ArrowUp") ? -1 : isShortcut(event, "Alt+ArrowDown") ? 1 : 0;
    if (!ordered || by === 0) return;
    event.preventDefault();
    void move(index, index + by);
  }
</script>

<Section {title} {description}>
  <Problems problems={plan.problemsOf(key, null)} />
  {#if entries.length > 0}
    <div bind:this={list} class="list">
      {#each entries as entry, index (entry)}
        {const name = $derived(`${noun} ${index + 1}`)}
        {const problems = $derived(entry === fresh ? [] : plan.problemsOf(key, index))}
        <!-- The keys come from the fields inside. -->
        <!-- svelte-ignore a11y_no_noninteractive_element_interactions -->
        <div
          class={["entry", { faulty: problems.length > 0 }]}
          role="group"
          aria-label={name}
          onkeydown={(event) => onkeydown(event, index)}
          onfocusout={({ currentTarget, relatedTarget }) => {
            const stays = relatedTarget instanceof Node && currentTarget.contains(relatedTarget);
            if (entry === fresh && !stays) fresh = undefined;
          }}
        >
          {#if ordered}<span class="number" aria-hidden="true">{index + 1}</span>{/if}
          <div class="fields">
            {@render card(entry.fields, index)}
            <Problems {problems} />
          </div>
          <div class="tools">
            {#if ordered}
              <IconButton
                size="small"
                icon={ArrowUp}
                label="Move {name} up"
                shortcut="Alt+↑"
                disabled={index === 0}
                onclick={() => move(index, index - 1)}
              />
              <IconButton
                size="small"
                icon={ArrowDown}
                label="Move {name} down"
                shortcut="Alt+↓"
                disabled={index === entries.length - 1}
                onclick={() => move(index, index + 1)}
              />
            {/if}
            <IconButton
              size="small"
              icon={Trash2}
              label="Remove {name}"
              onclick={() => remove(entry, index)}
            />
          </div>
        </div>
      {/each}
    </div>
  {/if}
  <div bind:this={buttons} class="adders">
    {#each Object.entries(adders) as [label, fields] (label)}
      <Button size="small" icon={Plus} onclick={() => add(fields)}>{label}</Button>
    {/each}
    {@render children?.()}
  </div>
</Section>

<style>
  .list {
    border: 1px solid var(--border);
    border-radius: 9px;
  }

  .entry {
    display: flex;
    align-items: flex-start;
    gap: 10px;
    padding: var(--space-3) var(--space-2) var(--space-3) var(--space-3);
  }

  .entry + .entry {
    border-top: 1px solid var(--border);
  }

  .number {
    min-width: 14px;
    color: var(--text-muted);
    font-size: var(--text-sm);
    font-variant-numeric: tabular-nums;
    line-height: var(--control-height);
    text-align: center;
  }

  .faulty .number {
    color: var(--danger);
  }

  .fields {
    display: grid;
    flex: 1;
    grid-template-columns: minmax(0, 1fr);
    gap: var(--space-2);
  }

  .fields > :global(.line) {
    display: flex;
    align-items: flex-start;
    gap: var(--space-2);
  }

  .fields > :global(.line > .field) {
    flex: 1;
  }

  .fields > :global(.line > .switch) {
    flex: none;
    align-self: flex-end;
    margin: 0 var(--space-1) 5px;
  }

  .tools {
    display: flex;
    align-items: center;
    height: var(--control-height);
  }

  .adders {
    display: flex;
    flex-wrap: wrap;
    gap: 6px;
  }
</style>
