<!-- @component The server that the user is signed in to. -->
<script lang="ts">
  import { type ServerStatus } from "../../api";
  import OptionRow from "../OptionRow.svelte";
  import { Badge, Button, Dialog, formatTime, Notice } from "../../shared";
  import { sharing } from "../../shared/team/sharing.svelte";
  import { CONNECTIONS } from "../../shared/team/states";

  let { status }: { status: ServerStatus } = $props();

  let leaving = $state(false);

  const { label, tone, icon } = $derived(CONNECTIONS[status.state]);
  const facts = $derived(
    [
      status.handle && `Signed in as ${status.handle}`,
      status.syncedAt === null ? "Not synced yet" : `Last synced ${formatTime(status.syncedAt)}`,
    ].filter(Boolean),
  );

  async function signOut() {
    leaving = false;
    await sharing.signOut();
  }
</script>

<div>
  <OptionRow {icon} title={sharing.host} text={facts.join(" · ")}>
    <Badge {tone}>{label}</Badge>
    <Button size="small" busy={sharing.syncing} onclick={() => sharing.syncNow()}>Sync now</Button>
    {#if status.token !== "environment"}
      <Button size="small" onclick={() => (leaving = true)}>Sign out…</Button>
    {/if}
  </OptionRow>
</div>
{#if status.state === "attention"}
  <Notice tone="warning">
    {status.message}
    {#snippet actions()}
      <Button size="small" onclick={() => sharing.reviewNext()}>Show</Button>
    {/snippet}
  </Notice>
{:else if status.state === "offline"}
  <Notice>{status.message}</Notice>
{/if}
{#if status.token === "memory"}
  <Notice tone="warning">
    Your sign-in could not be saved in this computer's password storage (its keyring), so you will
    be signed out when the app closes. If you joined anonymously, you will lose that account.
  </Notice>
{/if}

{#if leaving}
  <Dialog
    title="Sign out of {sharing.host}?"
    description="Every playbook stays on this device, and the ones that you shared stay shared. If you signed in with a token, you will need it again to come back."
    onclose={() => (leaving = false)}
  >
    {#snippet footer()}
      <Button onclick={() => (leaving = false)}>Cancel</Button>
      <Button variant="danger" onclick={signOut}>Sign out</Button>
    {/snippet}
  </Dialog>
{/if}
