<script lang="ts">
  import ShieldCheck from "@lucide/svelte/icons/shield-check";
  import { commands } from "../../api";
  import { Button, inSettings, Notice, Row, Rows, Section, toasts, watch } from "../../shared";

  const grants = watch(inSettings, () => commands.listGrants(), {
    topics: ["settings", "library", "conversations"],
  });
</script>

<Section
  title="Standing grants"
  description="What a playbook may do without asking. A grant lapses when anyone but you changes its playbook."
>
  {#if grants.failure}<Notice tone="danger">{grants.failure.message}</Notice>{/if}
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
