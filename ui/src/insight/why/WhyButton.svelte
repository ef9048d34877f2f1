<script lang="ts">
  import CircleHelp from "@lucide/svelte/icons/circle-question-mark";
  import type { Turn } from "../../api";
  import { IconButton } from "../../shared";
  import WhyDialog from "./WhyDialog.svelte";

  interface Props {
    turn: Turn;
    /** How many turns follow this one. */
    later: number;
    oncorrect: (playbook: string | null) => Promise<void>;
  }

  let props: Props = $props();
  let open = $state(false);
</script>

<IconButton
  size="small"
  icon={CircleHelp}
  label="Why this playbook?"
  onclick={() => (open = true)}
/>
{#if open}<WhyDialog {...props} onclose={() => (open = false)} />{/if}
