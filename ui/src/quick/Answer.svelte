<!-- @component A request's turn as it goes, and the keys for what to do with it. -->
<script lang="ts">
  import { flushSync, onMount } from "svelte";
  import ActionBar from "../shared/finder/ActionBar.svelte";
  import type { Action } from "../shared/finder/actions";
  import { isShortcut } from "../shared";
  import AnswerBody from "./AnswerBody.svelte";
  import { Copier } from "./copier.svelte";
  import Heading from "./Heading.svelte";
  import type { Launcher } from "./launcher.svelte";
  import type { Request } from "./request.svelte";

  let { launcher, request }: { launcher: Launcher; request: Request } = $props();

  const copier = new Copier();
  const { thread, turn, playbook, failure } = $derived(request);
  let scroller: HTMLElement;

  const selecting = () => Boolean(getSelection()?.toString());
  const copyPlaybook = async () => copier.copy("Playbook", await request.filledIn());
  const continueInMain = () => launcher.continueInMain(thread.id);

  const actions = $derived.by(() => {
    const list: Action[] = [];
    if (thread.running) list.push({ label: "Stop", shortcut: "Mod+.", run: () => thread.stop() });
    else if (failure) list.push({ label: "Retry", shortcut: "Mod+R", run: () => request.send() });
    list.push({ label: "Continue", shortcut: "Mod+O", run: continueInMain, disabled: !turn });
    if (playbook) list.push({ label: "Copy playbook", shortcut: "Mod+Shift+C", run: copyPlaybook });
    if (turn?.answer) {
      const run = () => copier.copy("Answer", turn.answer);
      list.push({ label: "Copy answer", shortcut: "Mod+C", run, native: selecting });
    }
    return list;
  });

  onMount(focus);

  export function focus(): void {
    scroller.focus();
  }

  /** Typing starts the next search, so the hotkey and a name work whatever the window shows. */
  function onkeydown(event: KeyboardEvent) {
    const plain = !event.ctrlKey && !event.metaKey && !event.altKey;
    if (isShortcut(event, "Backspace")) {
      event.preventDefault();
      launcher.back();
    } else if (plain && /^\S$/u.test(event.key)) {
      // At once, so that the letter lands in the finder's field.
      flushSync(() => launcher.startOver());
    }
  }
</script>

<svelte:window {onkeydown} />

<Heading
  title={playbook?.name ?? request.text}
  detail={playbook?.arguments ?? ""}
  onback={() => launcher.back()}
/>
<!-- It takes the focus so that the arrows scroll it. -->
<!-- svelte-ignore a11y_no_noninteractive_tabindex -->
<section bind:this={scroller} tabindex="0" aria-label="Answer" aria-busy={thread.running}>
  <AnswerBody {request} oncontinue={continueInMain} onanswered={focus} />
</section>
<ActionBar {actions}>
  {#if copier.said}
    {copier.said}
  {:else if turn?.approval}
    Waiting for you
  {:else if thread.running}
    {turn?.answer ? "Writing" : "Thinking"}
  {:else if turn?.status === "stopped"}
    Stopped
  {:else if turn?.status === "done" && turn.model}
    Answered by {turn.model}
  {/if}
</ActionBar>

<style>
  section {
    position: relative;
    display: flex;
    flex: 1;
    flex-direction: column;
    gap: var(--space-3);
    min-height: 0;
    padding: var(--space-4) 18px;
    overflow-y: auto;
    outline: none;
    scroll-padding: var(--space-4);
  }

  section > :global(*) {
    flex: none;
  }
</style>
