<!-- @component What a line of the list says about sharing. -->
<script lang="ts">
  import Globe from "@lucide/svelte/icons/globe";
  import type { Playbook } from "../../api";
  import { Badge } from "../../shared";
  import { sharing } from "../../shared/team/sharing.svelte";
  import { STATES } from "../../shared/team/states";

  let { playbook }: { playbook: Playbook } = $props();

  const state = $derived(sharing.shared.get(playbook.id)?.state ?? "private");
  const added = $derived(sharing.added.get(playbook.id));
</script>

{#if playbook.withdrawn}
  <Badge tone="warning">No longer shared</Badge>
{:else if added?.problem}
  <Badge tone="danger">Problem</Badge>
{:else if added?.update}
  <Badge tone="accent">Update</Badge>
{:else if added && playbook.callName !== playbook.name}
  <Badge>Same name</Badge>
{:else if state === "synced"}
  <Globe size={13} role="img" aria-label="Shared with your team" />
{:else if state !== "private"}
  <Badge tone={STATES[state].tone}>{STATES[state].label}</Badge>
{/if}
