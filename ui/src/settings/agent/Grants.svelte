<script lang="ts">
  import ShieldCheck from "@lucide/svelte/icons/shield-check";
  import { commands } from "../../api";
  import { Button, inSettings, Notice, Row, Rows, Section, toasts, watch } from "../../shared";
  import { leewayWords } from "../../shared/turn/leeway";
  import { deedOf } from "../../shared/turn/tool-names";

  const grants = watch(inSettings, () => commands.listGrants(), {
    topics: ["settings", "library", "conversations"],
  });
</script>

<Section
  title="Always allowed"
  description="What a playbook may do without asking. If anyone but you changes the playbook, you will be asked again."
>
  {#if grants.failure}<Notice tone="danger">{grants.failure.message}</Notice>{/if}
  <Rows>
    {#each grants.value ?? [] as { id, playbookName, tool, scope, sandbox } (id)}
      {@const more = sandbox && leewayWords(sandbox)}
      <Row
        active
        icon={ShieldCheck}
        title="{playbookName} may {deedOf(tool)}{more ? `, with ${more}` : ''}"
        note={scope ?? undefined}
      >
        {#snippet actions()}
          <Button size="small" onclick={() => toasts.attempt(() => commands.revokeGrant(id))}>
            Ask me again
          </Button>
        {/snippet}
      </Row>
    {/each}
  </Rows>
  {#if grants.value?.length === 0}
    <Notice>
      Nothing yet. When the agent asks for approval in chat and you choose “Always allow”, the
      permission is listed here.
    </Notice>
  {/if}
</Section>
