<!-- @component Offers to keep a follow-up that corrects a playbook's answer. -->
<script lang="ts">
  import GraduationCap from "@lucide/svelte/icons/graduation-cap";
  import type { Turn } from "../../api";
  import { Button } from "../../shared";
  import { soundsLikeCorrection } from "./correction";
  import LessonDialog from "./LessonDialog.svelte";

  let { turn, before }: { turn: Turn; before: Turn } = $props();

  let open = $state(false);
  let kept = $state(false);

  const used = $derived(before.playbooks[0]);
</script>

{#if used && before.model !== null && !kept && soundsLikeCorrection(turn.input)}
  <div>
    <Button size="small" variant="ghost" icon={GraduationCap} onclick={() => (open = true)}>
      Keep as a lesson for {used.name}
    </Button>
  </div>
{/if}
{#if open}
  <LessonDialog
    turn={before.id}
    {used}
    text={turn.input}
    onkept={() => (kept = true)}
    onclose={() => (open = false)}
  />
{/if}

<style>
  div {
    display: flex;
    justify-content: flex-end;
  }
</style>
