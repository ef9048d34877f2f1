<!-- @component Where a public playbook stands with the server, why, and what to do about it. -->
<script lang="ts">
  import { commands, type Playbook } from "../../../api";
  import { Button, navigation, Notice, toasts } from "../../../shared";
  import PublishDialog from "../review/PublishDialog.svelte";
  import SyncConflictDialog from "../review/SyncConflictDialog.svelte";
  import { sharing } from "../../../shared/team/sharing.svelte";
  import { needsUser, STATES } from "../../../shared/team/states";
  import Fact from "./Fact.svelte";

  let { playbook, unsaved }: { playbook: Playbook; unsaved: boolean } = $props();

  let dialog = $state<"publish" | "conflict" | null>(null);

  const shared = $derived(sharing.shared.get(playbook.id));
  const onclose = () => (dialog = null);
</script>

{#each sharing.incoming.filter((one) => one.playbook === playbook.id) as { id, from } (id)}
  <Notice tone="accent">
    {from} suggests a change.
    {#snippet actions()}
      <Button size="small" onclick={() => navigation.openInbox({ item: id })}>Review</Button>
    {/snippet}
  </Notice>
{/each}
{#if sharing.devices?.conflicts.includes(playbook.id)}
  <Notice tone="warning">
    Another of your devices has changed the same part. Choose which version to keep.
    {#snippet actions()}
      <Button size="small" onclick={() => (dialog = "conflict")}>Compare</Button>
    {/snippet}
  </Notice>
{:else if shared?.byDeletion}
  <Notice tone="warning">
    Deleting it stopped sharing it, so your team no longer has it.
    {#snippet actions()}
      <Button
        size="small"
        variant="ghost"
        onclick={() => toasts.attempt(() => commands.keepPrivate(playbook.id))}
      >
        Keep it private
      </Button>
      <Button size="small" onclick={() => (dialog = "publish")}>Share again…</Button>
    {/snippet}
  </Notice>
{:else if shared && (shared.state !== "private" || shared.reason)}
  {const { label, tone, icon } = $derived(STATES[shared.state])}
  {#if needsUser(shared)}
    <Notice {tone}>
      <b>{label}.</b>
      {shared.reason}
      {#snippet actions()}
        {#if shared.state === "held"}
          <Button size="small" onclick={() => (dialog = "publish")}>Review</Button>
        {:else if shared.state === "conflict"}
          <Button size="small" onclick={() => (dialog = "conflict")}>Compare</Button>
        {:else}
          <Button size="small" busy={sharing.syncing} onclick={() => sharing.syncNow()}>
            Try again
          </Button>
        {/if}
      {/snippet}
    </Notice>
  {:else if shared.state === "synced"}
    <Fact {icon}>Synced with {sharing.host}</Fact>
  {:else}
    <Fact {icon}>{label}. {shared.reason}</Fact>
  {/if}
{/if}

{#if dialog === "publish"}
  <PublishDialog {playbook} {unsaved} {onclose} />
{:else if dialog === "conflict"}
  <SyncConflictDialog {playbook} {onclose} />
{/if}

<style>
  b {
    font-weight: 550;
  }
</style>
