<!-- @component Why a message was not sent. For an unknown name, it offers the near ones. -->
<script lang="ts">
  import { commands, type AppError } from "../api";
  import { Button, Notice } from "../shared";
  import NameRow from "../shared/turn/NameRow.svelte";

  interface Props {
    error: AppError;
    /** The playbook that the message named, if any. */
    name: string | undefined;
    onpick: (name: string) => void;
  }

  let { error, name, onpick }: Props = $props();

  const near = $derived(error.code === "unknown-playbook" && name ? commands.nearNames(name) : []);
</script>

<Notice tone="warning">
  {error.message}
  {#await near then names}
    {#if names.length > 0}
      <NameRow label="Playbooks with a similar name">
        {#each names as nearName (nearName)}
          <Button size="small" onclick={() => onpick(nearName)}>/{nearName}</Button>
        {/each}
      </NameRow>
    {/if}
  {/await}
</Notice>
