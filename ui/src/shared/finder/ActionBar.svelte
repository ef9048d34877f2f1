<!-- @component The strip at the foot of a finder: how things stand, and what can be done. -->
<script lang="ts">
  import type { Snippet } from "svelte";
  import ActionButtons from "./ActionButtons.svelte";
  import type { Action } from "./actions";

  let { actions, children }: { actions: Action[]; children?: Snippet } = $props();
</script>

<div class="actions">
  <p class="truncate" role="status">{@render children?.()}</p>
  <ActionButtons {actions} />
</div>

<style>
  .actions {
    display: flex;
    flex: none;
    align-items: center;
    gap: 2px;
    height: 40px;
    padding: 0 6px 0 18px;
    border-top: 1px solid var(--border);
    background: var(--bg-pane);
    color: var(--text-muted);
    font-size: var(--text-sm);
  }

  p {
    flex: 1;
  }
</style>
