<!-- @component A write to the library that an agent proposes. Only a click here carries it out. -->
<script lang="ts">
  import BookPlus from "@lucide/svelte/icons/book-plus";
  import CalendarClock from "@lucide/svelte/icons/calendar-clock";
  import PencilLine from "@lucide/svelte/icons/pencil-line";
  import Trash from "@lucide/svelte/icons/trash";
  import Users from "@lucide/svelte/icons/users";
  import { commands, type Card } from "../../api";
  import TestStanding from "../tests/TestStanding.svelte";
  import Rivals from "../playbook/Rivals.svelte";
  import { Badge, Button, DiffView, navigation, Notice, toasts, visible } from "../index";
  import NextTimes from "../schedule/NextTimes.svelte";
  import { sharing } from "../team/sharing.svelte";
  import Request from "./Request.svelte";

  interface Props {
    card: Card;
    ondecided: () => Promise<void>;
    /** The card has moved to the editor. */
    onedit?: () => void;
  }

  let { card, ondecided, onedit }: Props = $props();

  const ACTIONS = {
    save: { icon: BookPlus, verb: "Save", button: "Save", done: "Saved" },
    edit: { icon: PencilLine, verb: "Change", button: "Save", done: "Saved" },
    delete: { icon: Trash, verb: "Delete", button: "Delete", done: "Deleted" },
    publish: { icon: Users, verb: "Share", button: "Share", done: "Shared" },
    schedule: { icon: CalendarClock, verb: "Schedule", button: "Schedule", done: "Scheduled" },
  };
  const ENDINGS: Partial<Record<Card["state"], string>> = {
    discarded: "Discarded",
    edited: "Moved to the editor",
    replaced: "Replaced by a later proposal",
  };

  const action = $derived(ACTIONS[card.action]);
  const waiting = $derived(card.state === "waiting" || card.state === "conflict");
  const writesText = $derived(card.action === "save" || card.action === "edit");
  let busy = $state(false);

  async function decide(work: () => Promise<unknown>) {
    if (busy) return;
    busy = true;
    await toasts.attempt(work);
    await ondecided();
    busy = false;
  }

  const accept = () => decide(() => commands.acceptCard(card.id, card.shown));
  const discard = () => decide(() => commands.discardCard(card.id));
  const editFirst = () =>
    decide(async () => {
      navigation.openPlaybook(await commands.editCardFirst(card.id));
      onedit?.();
    });
</script>

<Request {waiting} icon={action.icon} title="{action.verb} {card.name}{waiting ? '?' : ''}">
  {#snippet aside()}
    {const { playbook } = $derived(card)}
    {#if card.state === "accepted"}
      <Badge tone="success">{action.done}</Badge>
      {#if card.outlook}
        <Button size="small" onclick={() => navigation.openInbox("schedules")}>Open</Button>
      {:else if playbook !== null}
        <Button size="small" onclick={() => navigation.openPlaybook(playbook)}>Open</Button>
      {/if}
    {:else if !waiting}
      <Badge>{ENDINGS[card.state]}</Badge>
    {/if}
  {/snippet}

  {#if card.note}
    <Notice tone={card.state === "conflict" ? "warning" : "accent"}>{card.note}</Notice>
  {/if}
  {#if card.state === "waiting" && writesText}
    <Rivals proposal={{ kind: "card", card: card.id }} />
  {/if}
  {#if card.state === "waiting" && card.action === "publish" && card.playbook}
    {#await commands.openPlaybook(card.playbook) then { playbook }}
      {#if playbook}<TestStanding playbook={playbook.id} revision={playbook.revision} />{/if}
    {/await}
  {/if}
  {#if card.outlook}
    <NextTimes outlook={card.outlook} />
    {#if card.outlook.terms.arguments}<pre dir="auto">{visible(
          card.outlook.terms.arguments,
        )}</pre>{/if}
    <p class="muted">
      It runs while Playbooks is open or in the tray. Each result arrives in your inbox.
    </p>
  {:else if card.diff.length > 0}
    <DiffView files={card.diff} />
  {:else}
    <p class="description" dir="auto">{visible(card.description)}</p>
    <!-- As source: rendered Markdown would hide comments and links' targets, which the agent will follow. -->
    {#if card.action !== "delete"}<pre dir="auto">{visible(card.body.trim())}</pre>{/if}
  {/if}
  {#if card.action === "delete"}
    <p class="muted">It goes to the trash, where you can restore it.</p>
  {:else if card.action === "publish" && sharing.hasServer}
    <p class="muted">
      Everyone on {sharing.host} can then read and add it, and your later changes are shared too. If a
      line looks like a password, it is not shared until you review it in Playbooks.
    </p>
  {:else if card.action === "publish"}
    <p class="muted">
      No team server is set up, so nothing leaves this device now. It will be shared on the first
      server that you sign in to.
    </p>
  {/if}

  {#snippet actions()}
    {#if card.state === "waiting"}
      <Button variant={card.action === "delete" ? "danger" : "primary"} {busy} onclick={accept}>
        {action.button}
      </Button>
    {/if}
    {#if writesText}<Button onclick={editFirst}>Edit first</Button>{/if}
    <Button variant="ghost" onclick={discard}>Discard</Button>
  {/snippet}
</Request>

<style>
  .description,
  pre {
    margin: 0;
    overflow-wrap: anywhere;
    white-space: pre-wrap;
    -webkit-user-select: text;
    user-select: text;
  }

  pre {
    padding: var(--space-3);
    border-radius: var(--radius);
    background: var(--bg-sunken);
    font-family: var(--font-mono);
    font-size: var(--text-sm);
  }
</style>
