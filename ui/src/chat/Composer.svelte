<!-- @component Where a message is typed, new or edited: a text box that completes `/name`. -->
<script lang="ts">
  import { tick, type Snippet } from "svelte";
  import { errorOf, type AppError } from "../api";
  import { starter } from "../shared/run/starter.svelte";
  import { autosize, isComposing, navigation } from "../shared";
  import OfferList from "../shared/team/OfferList.svelte";
  import { Offers } from "../shared/team/offers.svelte";
  import { sharing } from "../shared/team/sharing.svelte";
  import Attachments from "./attachments/Attachments.svelte";
  import type { Pending } from "../shared/turn/pending.svelte";
  import { ArgumentForm } from "../shared/turn/argument-form.svelte";
  import ArgumentFields from "../shared/turn/ArgumentFields.svelte";
  import { commandOf, isCalled, withCommand } from "../shared/turn/command";
  import { Completion } from "./completion.svelte";
  import Refusal from "./Refusal.svelte";
  import SlashMenu from "./SlashMenu.svelte";

  interface Props {
    label: string;
    value: string;
    placeholder?: string;
    /** While true the user can type, but not send. */
    busy: boolean;
    /** A rejection is shown above the box, and the text stays. */
    onsubmit: () => Promise<void>;
    onescape: () => void;
    /** Given where the message can have attachments. */
    attachments?: Pending;
    /** The foot's left side, shown unless a named playbook has its hint there. */
    note?: Snippet;
    /** The foot's buttons; one of type `submit` sends. */
    actions: Snippet;
  }

  let {
    label,
    value = $bindable(),
    placeholder,
    busy,
    onsubmit,
    onescape,
    attachments,
    note,
    actions,
  }: Props = $props();

  const menuId = $props.id();
  const completion = new Completion();
  let area: HTMLTextAreaElement;
  let caret = $state(0);
  let focused = $state(false);
  let dismissed = $state(false);
  let below = $state(false);
  let refusal = $state.raw<{ error: AppError; text: string } | null>(null);

  const command = $derived(commandOf(value));
  const name = $derived(command?.name);
  const naming = $derived(focused && !dismissed && command !== null && caret <= command.end);
  const expanded = $derived(naming && Boolean(completion.matches?.length));
  const named = $derived(completion.matches?.find((match) => isCalled(match, name ?? "")));
  const offers = new Offers(
    () => (sharing.signedIn && completion.matches && !named ? name : undefined),
    (added) => pick(added).then(submit),
  );
  const form = new ArgumentForm({
    name: () => named?.callName,
    text: () => value.slice(command?.end),
    write: (text) => (value = `${value.slice(0, command?.end)} ${text}`),
  });
  /** That nothing matches is not worth saying over an offer, or of what may be a path. */
  const quiet = $derived(!expanded && (offers.list.length > 0 || name?.includes("/")));

  $effect(() => completion.lookUp(name));

  export async function focus(at = value.length): Promise<void> {
    await tick();
    area.focus();
    area.setSelectionRange(at, at);
    trackCaret();
  }

  function trackCaret() {
    caret = area.selectionEnd;
    const { top, bottom } = area.getBoundingClientRect();
    below = top < innerHeight - bottom;
  }

  async function pick(picked: string) {
    const next = withCommand(value, picked);
    value = next.text;
    await focus(next.caret);
  }

  async function submit() {
    await form.written;
    if (busy || !(value.trim() || attachments?.list.length)) return;
    const text = value;
    refusal = null;
    try {
      await onsubmit();
    } catch (thrown) {
      const error = errorOf(thrown);
      refusal = { error, text };
      dismissed = true;
      if (error.code === "bad-input") askForInputs(text);
    }
  }

  /** The message named a playbook with steps, and left out an input. Its run takes the message's place. */
  function askForInputs(text: string) {
    const called = commandOf(text);
    if (!called) return;
    starter.open({
      name: called.name,
      inputs: text.slice(called.end),
      onstarted: () => (value = ""),
    });
  }

  async function pickOrSubmit() {
    const playbook = naming ? await completion.highlighted() : undefined;
    await (playbook ? pick(playbook.callName) : submit());
  }

  function actionFor({ key, shiftKey }: KeyboardEvent): (() => unknown) | undefined {
    if (shiftKey) return undefined;
    if (key === "Enter" || (key === "Tab" && expanded)) return pickOrSubmit;
    if (key === "Escape") return naming ? () => (dismissed = true) : onescape;
    if (key === "ArrowDown" && expanded) return () => completion.move(1);
    if (key === "ArrowUp" && expanded) return () => completion.move(-1);
    return undefined;
  }

  function onkeydown(event: KeyboardEvent) {
    if (isComposing(event) || offers.takeKey(event)) return;
    trackCaret();
    const action = actionFor(event);
    if (action) event.preventDefault();
    action?.();
  }
</script>

{#snippet offered()}
  <OfferList {offers} onview={(offer) => navigation.browsePublic(offer.name, offer.id)} />
{/snippet}

<form
  onsubmit={(event) => {
    event.preventDefault();
    area.focus();
    void submit();
  }}
>
  {#if refusal?.text === value}
    <Refusal error={refusal.error} {name} onpick={pick} />
  {/if}
  {#if !expanded}{@render offered()}{/if}
  <div class="box">
    {#if attachments?.list.length}
      <div class="attached">
        <Attachments attachments={attachments.list} onremove={(gone) => attachments.remove(gone)} />
      </div>
    {/if}
    <textarea
      bind:this={area}
      bind:value
      bind:focused
      rows="1"
      dir="auto"
      role="combobox"
      aria-label={label}
      aria-autocomplete="list"
      aria-expanded={expanded}
      aria-controls={expanded ? menuId : undefined}
      aria-activedescendant={expanded ? `${menuId}-${completion.index}` : undefined}
      {placeholder}
      {onkeydown}
      onpaste={(event) => attachments?.paste(event)}
      onkeyup={trackCaret}
      onpointerup={trackCaret}
      oninput={() => {
        dismissed = false;
        trackCaret();
      }}
      {@attach autosize(() => value)}></textarea>
    {#if form.fields.length > 0 && !expanded}<ArgumentFields {form} />{/if}
    <div class="foot">
      <div class="note">
        {#if named}
          <span class="name">{named.callName}</span>
          <span class="truncate" dir="auto">{named.argumentHint ?? named.description}</span>
        {:else}
          {@render note?.()}
        {/if}
      </div>
      {@render actions()}
    </div>
    {#if naming && completion.matches && !quiet}
      <SlashMenu
        id={menuId}
        matches={completion.matches}
        bind:index={completion.index}
        {below}
        onpick={(playbook) => pick(playbook.callName)}
      >
        {@render offered()}
      </SlashMenu>
    {/if}
  </div>
</form>

<style>
  form {
    display: flex;
    flex-direction: column;
    gap: var(--space-2);
  }

  .box {
    position: relative;
    border: 1px solid var(--border-strong);
    border-radius: 14px;
    background: var(--bg-raised);
    box-shadow: var(--shadow-small);
    transition:
      border-color var(--quick),
      box-shadow var(--quick);
  }

  .box:has(textarea:focus) {
    border-color: color-mix(in srgb, var(--accent) 65%, var(--border-strong));
    box-shadow: 0 0 0 3px var(--accent-soft);
  }

  .attached {
    padding: var(--space-3) var(--space-3) 0;
  }

  textarea {
    display: block;
    width: 100%;
    max-height: 36vh;
    padding: var(--space-3) var(--space-4) var(--space-1);
    outline: none;
    font-size: var(--text-lg);
    resize: none;
  }

  .foot {
    display: flex;
    align-items: center;
    gap: var(--space-2);
    padding: var(--space-1) var(--space-2) var(--space-2) var(--space-4);
  }

  .note {
    display: flex;
    flex: 1;
    align-items: center;
    gap: var(--space-2);
    min-width: 0;
    color: var(--text-muted);
    font-size: var(--text-sm);
  }

  .name {
    color: var(--accent-text);
    font-weight: 550;
    white-space: nowrap;
  }
</style>
