<script lang="ts">
  import { Button, Notice, Section } from "../../shared";
  import { sharing } from "../../shared/team/sharing.svelte";
  import Account from "./Account.svelte";
  import ConnectForm from "./ConnectForm.svelte";
</script>

<Section
  title="Sharing"
  description="Connect to your team's server to share your playbooks and add theirs. Ask your admin for its address. No playbook is sent until you share it."
>
  {#if sharing.failure}<Notice tone="danger">{sharing.failure}</Notice>{/if}
  {#if sharing.status}
    {const status = $derived(sharing.status)}
    {#if sharing.signedIn}
      <Account {status} />
    {:else}
      {#if sharing.hasServer}
        <Notice tone="warning">
          {status.message}
          {#snippet actions()}
            {#if !status.overridden}
              <Button size="small" onclick={() => sharing.signOut()}>Forget this server</Button>
            {/if}
          {/snippet}
        </Notice>
      {/if}
      <ConnectForm last={status.url} />
    {/if}
    {#if status.overridden}
      <Notice>
        The app was started with the environment variable PLAYBOOK_SERVER or PLAYBOOK_TOKEN, which
        is used instead of what is saved here.
      </Notice>
    {/if}
  {/if}
</Section>
