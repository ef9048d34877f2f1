<!-- @component A request's conversation as it goes, and the keys for what to do with the answer. -->
<script lang="ts">
  import { onMount } from "svelte";
  import { commands, type NotPasted } from "../api";
  import ActionBar from "../shared/finder/ActionBar.svelte";
  import ActionButtons from "../shared/finder/ActionButtons.svelte";
  import type { Action } from "../shared/finder/actions";
  import { forClipboard } from "../shared/markdown/formatted";
  import { isShortcut, mac, Notice } from "../shared";
  import AnswerBody from "./AnswerBody.svelte";
  import { Copier } from "./copier.svelte";
  import Exchanges from "./Exchanges.svelte";
  import FollowUp from "./FollowUp.svelte";
  import Heading from "./Heading.svelte";
  import { HeldKeys } from "./held-keys";
  import type { Launcher } from "./launcher.svelte";
  import type { Request } from "./request.svelte";

  let { launcher, request }: { launcher: Launcher; request: Request } = $props();

  const BY_HAND = `The answer is copied. Go to where you want it, and press ${mac ? "⌘V" : "Ctrl+V"}.`;
  const WHY: Record<NotPasted, string> = {
    "no-app": "Playbooks found no other app to paste into.",
    "not-allowed": mac
      ? "To let Playbooks paste for you, allow it in System Settings → Privacy & Security → Accessibility."
      : "This desktop does not let Playbooks paste for you.",
  };

  const copier = new Copier();
  const keys = new HeldKeys();
  const { thread, turn, playbook } = $derived(request);
  let exchanges: Exchanges;
  let followUp: FollowUp | null;
  /** Said until there is another answer. */
  let unpasted = $state.raw<{ answer: string; why: NotPasted }>();
  let pasting = false;

  const copyPlaybook = async () => copier.copy("Playbook", await request.filledIn());
  const continueInMain = () => launcher.continueInMain(thread.id);

  const exits: Action[] = $derived([
    { label: "New", shortcut: "Mod+N", run: () => launcher.startOver() },
    { label: "Open in chat", shortcut: "Mod+O", run: continueInMain, disabled: !turn },
  ]);

  const actions = $derived.by(() => {
    const list: Action[] = [];
    if (playbook) list.push({ label: "Copy playbook", shortcut: "Mod+Shift+C", run: copyPlaybook });
    const answer = turn?.answer;
    if (answer) {
      list.push(
        { label: "Copy answer", shortcut: "Mod+C", run: () => copy(answer), native: selecting },
        {
          label: "Paste answer",
          shortcut: "Mod+Enter",
          run: () => paste(answer),
          // With a follow-up typed, Ctrl+Enter is more likely meant to send it.
          disabled: thread.running || request.followUp.trim() !== "",
        },
      );
    }
    return list;
  });

  onMount(() => {
    focus();
    return keys.watch();
  });

  export function focus(): void {
    followUp?.focus();
  }

  function selecting(): boolean {
    const field = document.activeElement;
    const inField =
      field instanceof HTMLTextAreaElement && field.selectionStart !== field.selectionEnd;
    return inField || Boolean(getSelection()?.toString());
  }

  async function copy(answer: string) {
    await commands.copyFormatted(answer, await forClipboard(answer));
    copier.copied("Answer");
  }

  async function paste(answer: string) {
    if (!(await keys.released()) || pasting) return;
    pasting = true;
    try {
      const why = await commands.pasteAnswer(answer, await forClipboard(answer));
      if (why) unpasted = { answer, why };
      else launcher.startOver();
    } finally {
      pasting = false;
    }
  }

  function onkeydown(event: KeyboardEvent) {
    const plain = !event.ctrlKey && !event.metaKey && !event.altKey;
    const inField =
      event.target instanceof Element && event.target.matches("input, textarea, select");
    const idle = request.followUp === "" && (!inField || followUp?.has(event.target));
    if (idle && isShortcut(event, "Backspace") && !event.repeat) {
      event.preventDefault();
      launcher.back();
    } else if (plain && followUp?.has(event.target) && (idle || event.key.startsWith("Page"))) {
      exchanges.scrollBy(event);
    } else if (plain && !inField && /^\S$/u.test(event.key)) {
      focus();
    }
  }
</script>

<svelte:window {onkeydown} />

<Heading
  title={playbook?.name ?? request.text}
  detail={playbook?.arguments ?? ""}
  onback={() => launcher.back()}
>
  <ActionButtons actions={exits} />
</Heading>
<Exchanges bind:this={exchanges} {thread}>
  <AnswerBody {request} oncontinue={continueInMain} onanswered={focus} />
</Exchanges>
{#if unpasted && unpasted.answer === turn?.answer}
  <div class="unpasted"><Notice tone="accent">{BY_HAND} {WHY[unpasted.why]}</Notice></div>
{/if}
<FollowUp bind:this={followUp} {request} />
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
  .unpasted {
    padding: var(--space-2);
  }
</style>
