<!-- @component Shows what the keys do, and makes them do it. -->
<script lang="ts">
  import { Kbd, toasts } from "../index";
  import { actionFor, type Action } from "./actions";

  let { actions }: { actions: Action[] } = $props();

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

<style>
  button {
    display: flex;
    flex: none;
    align-items: center;
    gap: 6px;
    height: 28px;
    padding: 0 6px 0 var(--space-2);
    border-radius: 6px;
    color: var(--text-muted);
    font-size: var(--text-sm);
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

  /* Zoomed in, the window has room for the labels alone. */
  @media (max-width: 600px) {
    button > :global(span) {
      display: none;
    }
  }
</style>
