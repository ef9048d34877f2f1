<!-- @component Exactly what would leave the device. It also takes the user's word on a held change. -->
<script lang="ts">
  import { commands, type Playbook, type PublishReview } from "../../../api";
  import { DiffView, Notice } from "../../../shared";
  import { sharing } from "../../../shared/team/sharing.svelte";
  import TestStanding from "../../../shared/tests/TestStanding.svelte";
  import SecretLines from "./SecretLines.svelte";
  import ReviewDialog, { type Choice } from "../../../shared/team/ReviewDialog.svelte";

  interface Props {
    playbook: Playbook;
    /** Whether the editor holds changes that are not saved. */
    unsaved: boolean;
    onclose: () => void;
  }

  let { playbook, unsaved, onclose }: Props = $props();

  // Read once: the dialog's own answer changes it.
  // svelte-ignore state_referenced_locally
  const held = sharing.shared.get(playbook.id)?.state === "held";

  function choices({ revision, secrets }: PublishReview): Choice[] {
    const run = () => commands.publish(playbook.id, revision, secrets.length > 0);
    const verb = held ? "Send" : "Share";
    if (secrets.length > 0) return [{ label: `${verb} anyway`, variant: "danger", run }];
    return [{ label: verb, variant: "primary", run }];
  }
</script>

<ReviewDialog
  title={held ? `Send ${playbook.name} to your team?` : `Share ${playbook.name} with your team?`}
  description={held
    ? `Nothing below has left this device. Once it is sent, everyone on ${sharing.host} can read it.`
    : `Everyone on ${sharing.host} can read and add it, and your later changes are shared too. Its history, your tags and your conversations stay private.`}
  load={() => commands.reviewPublish(playbook.id)}
  {choices}
  {onclose}
>
  {#snippet children({ revision, secrets, reason, diff })}
    {#if secrets.length > 0}
      <SecretLines {secrets} />
    {:else if reason}
      <Notice tone="warning">{reason}</Notice>
    {/if}
    {#if unsaved}<Notice>Your unsaved changes will not be shared until you save them.</Notice>{/if}
    <TestStanding playbook={playbook.id} {revision} />
    <DiffView files={diff} />
  {/snippet}
</ReviewDialog>
