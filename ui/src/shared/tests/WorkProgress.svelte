<script lang="ts">
  import Square from "@lucide/svelte/icons/square";
  import type { Progress } from "../../api";
  import { Button, ProgressBar } from "../index";

  let { progress, onstop }: { progress: Progress; onstop: () => void } = $props();

  const { done, total, label } = $derived(progress);
</script>

<div class="work">
  <div>
    <p class="truncate muted" dir="auto">
      {#if total !== null}{Math.min(done + 1, total)} of {total} ·{/if}
      {label}
    </p>
    <ProgressBar label="Progress" {done} {total} />
  </div>
  <Button icon={Square} onclick={onstop}>Stop</Button>
</div>

<style>
  .work {
    display: grid;
    flex: none;
    grid-template-columns: minmax(0, 1fr) auto;
    align-items: center;
    gap: var(--space-4);
  }

  p {
    margin-bottom: var(--space-1);
    font-size: var(--text-sm);
  }
</style>
