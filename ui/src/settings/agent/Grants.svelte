<script lang="ts">
  import ShieldCheck from "@lucide/svelte/icons/shield-check";
  import { commands } from "../../api";
  import { Button, Live, Notice, Row, Rows, Section, toasts } from "../../shared";

  const grants = new Live(() => commands.listGrants(), "settings", "library", "conversations");
</script>

<Section
  title="Standing grants"
  description="What a playbook may do without asking. A grant lapses when anyone but you changes its playbook."
>
  {#if grants.failure}<Notice tone="danger">{grants.failure}</Notice>{/if}
  <Rows>
    {#each grants.value ?? [] as { id, playbookName, tool, scope } (id)}
      <Row
        active
        icon={ShieldCheck}
        title="{playbookName} may use {tool}"
        note={scope ?? undefined}
      >
        {#snippet actions()}
          <Button size="small" onclick={() => toasts.attempt(() => commands.revokeGrant(id))}>
            Revoke
          </Button>
        {/snippet}
      </Row>
    {/each}
  </Rows>
  {#if grants.value?.length === 0}
    <Notice>None. You make one by allowing a tool call for a playbook, in chat.</Notice>
  {/if}
</Section>
