<script lang="ts">
  import { commands, type Invitation, type OwnerRole } from "../api";
  import { Button, navigation, toasts } from "../shared";
  import { inbox } from "./inbox.svelte";

  let { invitation }: { invitation: Invitation } = $props();

  let busy = $state(false);

  async function answer(role: OwnerRole | null) {
    const { playbook } = invitation;
    busy = true;
    const done = await toasts.attempt(() => commands.answerInvitation(playbook, role));
    busy = false;
    await inbox.refresh();
    if (done && role) navigation.openPlaybook(playbook);
  }

  const read = () =>
    toasts.attempt(async () => navigation.browsePublic(await commands.linkTo(invitation.playbook)));
</script>

<p class="muted">
  If you accept, it becomes one of your own playbooks. What you change in it goes to your team, and
  what its other owners change comes to you without a review.
</p>
<div>
  <Button variant="primary" {busy} onclick={() => answer(invitation.role)}>Accept</Button>
  <Button onclick={read}>Read it first</Button>
  <Button onclick={() => answer(null)}>Decline</Button>
</div>

<style>
  div {
    display: flex;
    flex-wrap: wrap;
    gap: var(--space-2);
  }
</style>
