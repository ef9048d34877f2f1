<!-- @component The strip at the foot of a finder. It shows what the keys do, and makes them do it. -->
<script lang="ts">
  import type { Snippet } from "svelte";
  import { Kbd, toasts } from "../index";
  import { actionFor, type Action } from "./actions";

  let { actions, children }: { actions: Action[]; children?: Snippet } = $props();

  function onkeydown(event: KeyboardEvent) {
    const action = actionFor(event, actions);
    if (!action) return;
    event.preventDefault();
    event.stopPropagation();
    // A held Enter would otherwise choose a playbook and send it, unseen.
    if (!action.disabled && !event.repeat) void toasts.attempt(action.run);
  }
</script>

<svelte:document {onkeydown} />

<div class="actions">
  <p class="truncate" role="status">{@render children?.()}</p>
  {#each actions as { label, shortcut, run, disabled } (shortcut)}
    <button
      type="button"
      {disabled}
      onmousedown={(event) => event.preventDefault()}
      onclick={() => toasts.attempt(run)}
    >
      {label}
      <Kbd {shortcut} />
    </button>
  {/each}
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

  button {
    display: flex;
    flex: none;
    align-items: center;
    gap: 6px;
    height: 28px;
    padding: 0 6px 0 var(--space-2);
    border-radius: 6px;
    font-weight: 500;
  }

  button:last-child {
    color: var(--text);
  }

  button:hover:enabled {
    background: var(--bg-selected);
  }

  button:disabled {
    opacity: 0.45;
  }
</style>
