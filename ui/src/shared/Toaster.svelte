<script lang="ts">
  import CircleAlert from "@lucide/svelte/icons/circle-alert";
  import X from "@lucide/svelte/icons/x";
  import { beforeClose } from "../api";
  import Button from "./Button.svelte";
  import IconButton from "./IconButton.svelte";
  import { isShortcut } from "./keys";
  import { toasts, type Toast } from "./toasts.svelte";

  /** Leaves room for a composer at the foot of the window. */
  let { raised = false }: { raised?: boolean } = $props();

  let held = $state<Toast | null>(null);

  $effect(() => beforeClose(() => toasts.dismissAll()));

  /** Starts a toast's time, which begins again whenever the pointer or the focus leaves it. */
  function expire(toast: Toast) {
    if (toast.failure || held === toast) return;
    const timer = setTimeout(() => toasts.dismiss(toast), toast.undo ? 10_000 : 3500);
    return () => clearTimeout(timer);
  }

  function onkeydown(event: KeyboardEvent) {
    const typing = document.activeElement?.matches(
      "input:not([type=checkbox]), textarea, [contenteditable]",
    );
    const last = toasts.shown.findLast((toast) => toast.undo);
    if (last && !typing && isShortcut(event, "Mod+Z")) {
      event.preventDefault();
      void toasts.undo(last);
    }
  }
</script>

<svelte:window {onkeydown} />

<section class={["toaster", { raised }]} aria-label="Notifications" aria-live="polite">
  {#each toasts.shown as toast (toast)}
    <div
      class="toast"
      role={toast.failure ? "alert" : "status"}
      onpointerenter={() => (held = toast)}
      onpointerleave={() => (held = null)}
      onfocusin={() => (held = toast)}
      onfocusout={() => (held = null)}
      {@attach () => expire(toast)}
    >
      {#if toast.failure}<CircleAlert size={16} color="var(--danger)" />{/if}
      <p dir="auto">{toast.message}</p>
      {#if toast.undo}
        <Button size="small" onclick={() => toasts.undo(toast)}>Undo</Button>
      {/if}
      <IconButton icon={X} label="Dismiss" size="small" onclick={() => toasts.dismiss(toast)} />
    </div>
  {/each}
</section>

<style>
  .toaster {
    position: fixed;
    bottom: 68px;
    left: 0;
    z-index: 40;
    display: grid;
    justify-items: center;
    gap: var(--space-2);
    width: 100%;
    pointer-events: none;
  }

  .raised {
    bottom: 112px;
  }

  .toast {
    display: flex;
    align-items: center;
    gap: var(--space-2);
    max-width: 560px;
    padding: var(--space-2) var(--space-2) var(--space-2) 14px;
    border-radius: 10px;
    background: var(--bg-raised);
    box-shadow:
      0 0 0 1px var(--border-strong),
      var(--shadow-large);
    pointer-events: auto;
    animation: appear var(--quick);
  }

  p {
    max-height: 30vh;
    margin-right: var(--space-2);
    overflow-y: auto;
    overflow-wrap: anywhere;
  }
</style>
