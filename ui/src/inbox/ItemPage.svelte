<!-- @component Something for the user, other than a schedule and its runs. -->
<script lang="ts">
  import { commands, type InboxItem } from "../api";
  import { Button, navigation, toasts } from "../shared";
  import Mark from "../shared/run/Mark.svelte";
  import RunCard from "../shared/run/RunCard.svelte";
  import ApprovalCard from "../shared/turn/ApprovalCard.svelte";
  import CardView from "../shared/turn/CardView.svelte";
  import { inbox } from "./inbox.svelte";
  import Invitation from "./Invitation.svelte";
  import Page from "./Page.svelte";
  import { STATES } from "./states";
  import Suggestion from "./Suggestion.svelte";

  let { item, onback }: { item: InboxItem; onback: () => void } = $props();

  const { about } = $derived(item);
</script>

{#snippet go(label: string, onclick: () => void)}
  <div><Button {onclick}>{label}</Button></div>
{/snippet}

<Page title={item.title} {onback}>
  {#snippet status()}
    <Mark state={STATES[item.status]} size={14} silent />
    {STATES[item.status].label}
  {/snippet}
  <p dir="auto">{item.note}</p>
  {#if about.kind === "approval"}
    <ApprovalCard approval={about.approval} />
    {@render go("Open the conversation", () => navigation.openConversation(about.conversation))}
  {:else if about.kind === "run"}
    <RunCard id={about.id} onopen={() => navigation.openRun(about.id)} />
  {:else if about.kind === "card"}
    <CardView card={about.card} ondecided={inbox.refresh} />
  {:else if about.kind === "playbook"}
    {@render go("Open the playbook", () => navigation.openPlaybook(about.id))}
  {:else if about.kind === "suggestion"}
    <Suggestion suggestion={about.suggestion} />
  {:else if about.kind === "answered"}
    {@render go("Clear from the inbox", () =>
      toasts.attempt(() => commands.markAnswerSeen(item.id)),
    )}
  {:else if about.kind === "invitation"}
    <Invitation invitation={about.invitation} />
  {:else if about.kind === "devices"}
    {@render go("Open Settings", () => navigation.openSettings("devices"))}
  {:else}
    {@render go("Review it in Settings", () => navigation.openSettings("agents"))}
  {/if}
</Page>
