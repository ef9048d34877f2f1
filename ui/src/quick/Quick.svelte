<!-- @component The quick window. It is never closed, only hidden. -->
<script lang="ts">
  import BookOpen from "@lucide/svelte/icons/book-open";
  import X from "@lucide/svelte/icons/x";
  import { onMount } from "svelte";
  import { commands, onRequest } from "../api";
  import Finder from "../shared/finder/Finder.svelte";
  import { Button, EmptyState, isComposing, Notice, toasts } from "../shared";
  import Offers from "./Offers.svelte";
  import Arguments from "./Arguments.svelte";
  import { Launcher } from "./launcher.svelte";

  const launcher = new Launcher();
  const { stage } = $derived(launcher);
  let view = $state<{ focus: () => void }>();

  // Markdown and the approval card outweigh all the rest, so they wait until the finder is left.
  const wanted = $derived(stage.kind !== "find");
  const answerView = $derived(wanted ? import("./Answer.svelte") : null);

  onMount(() => onRequest("quickOpened", () => launcher.open().then(() => view?.focus())));

  function onkeydown(event: KeyboardEvent) {
    if (event.key !== "Escape" || isComposing(event)) return;
    // It closes a list of choices or a dialog first.
    if (document.querySelector("[role=dialog], .popup")) return;
    // WebKitGTK passes an unhandled key on. If the window has hidden by then, it passes on the next one.
    event.preventDefault();
    void launcher.dismiss();
  }
</script>

<svelte:window {onkeydown} onblur={() => launcher.leave()} onfocus={() => launcher.stay()} />

<main>
  {#if stage.kind === "find"}
    <Finder
      bind:this={view}
      search={launcher.search}
      label="Find a playbook"
      placeholder="Find a playbook, or ask anything"
      onedit={(playbook) => launcher.edit(playbook)}
    >
      {#snippet empty()}
        <EmptyState
          icon={BookOpen}
          title="No playbooks to run yet"
          text="Type a question here, or open Playbooks to write your first playbook."
        >
          <Button onclick={() => commands.openMain(null)}>Open Playbooks</Button>
        </EmptyState>
      {/snippet}
    </Finder>
  {:else if stage.kind === "arguments"}
    {#key stage}<Arguments bind:this={view} {launcher} playbook={stage.playbook} />{/key}
  {:else if answerView}
    {#await answerView then { default: Answer }}
      <Answer bind:this={view} {launcher} request={stage.request} />
    {/await}
  {/if}

  <Offers {launcher} />
  <div class="failures">
    {#each toasts.shown.filter(({ failure }) => failure) as toast (toast)}
      <Notice tone="danger">
        {toast.message}
        {#snippet actions()}
          <Button
            variant="ghost"
            size="small"
            icon={X}
            aria-label="Dismiss"
            onclick={() => toasts.dismiss(toast).then(() => view?.focus())}
          />
        {/snippet}
      </Notice>
    {/each}
  </div>
</main>

<style>
  /* The window has no frame, so this is its only edge against what lies behind it. */
  main {
    display: flex;
    flex-direction: column;
    height: 100%;
    border: 1px solid var(--border-strong);
  }

  .failures {
    position: fixed;
    inset: auto var(--space-2) 49px;
    display: grid;
    gap: var(--space-1);
  }
</style>
