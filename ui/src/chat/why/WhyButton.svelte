<script lang="ts">
  import type { Turn } from "../../api";
  import { questionOf } from "./story";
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

<button type="button" onclick={() => (open = true)}>{questionOf(props.turn)}</button>
{#if open}<WhyDialog {...props} onclose={() => (open = false)} />{/if}

<style>
  button {
    flex: none;
    height: 24px;
    padding: 0 6px;
    border-radius: 6px;
    transition: background var(--quick);
  }

  button:hover {
    background: var(--bg-hover);
    color: var(--text);
  }
</style>
