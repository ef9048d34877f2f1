<!-- @component A command that was run from a step: its approval, and then its output. -->
<script lang="ts">
  import Square from "@lucide/svelte/icons/square";
  import { untrack } from "svelte";
  import { commands, type Turn } from "../../../api";
  import { Badge, Button, toasts } from "../../index";
  import ApprovalCard from "../../turn/ApprovalCard.svelte";
  import Arguments from "../../turn/trace/Arguments.svelte";
  import Working from "../../turn/Working.svelte";
  import { CALL_STATES } from "../words";
  import CallOutput from "./CallOutput.svelte";

  let { turn, asked }: { turn: Turn; /** Whether it was started here. */ asked: boolean } =
    $props();

  const call = $derived(turn.trace.at(-1));
  const running = $derived(turn.status === "running");
  const size = $derived(`${turn.approval?.id} ${Math.min(call?.outputChars ?? 0, 2000)}`);

  /** So that Tab reaches the approval next, which itself never takes the focus. */
  function takeFocus(element: HTMLElement) {
    if (untrack(() => asked && running)) element.focus({ preventScroll: true });
  }

  function reveal(element: HTMLElement) {
    void size;
    if (untrack(() => asked && running)) element.scrollIntoView({ block: "nearest" });
  }
</script>

<div
  class="command"
  role="group"
  aria-label="Command"
  tabindex="-1"
  {@attach takeFocus}
  {@attach reveal}
>
  {#if turn.approval}
    <ApprovalCard approval={turn.approval} />
  {:else}
    {#if call}
      <Arguments json={call.arguments} command />
      <CallOutput turn={turn.id} {call} />
    {/if}
    <div class="foot">
      {#if running}
        <Working text="Running" since={turn.createdAt} />
        <Button
          size="small"
          icon={Square}
          onclick={() => toasts.attempt(() => commands.stopTurn(turn.id))}
        >
          Stop the command
        </Button>
      {:else}
        {const { label, tone } = $derived(CALL_STATES[call?.state ?? "failed"])}
        <Badge {tone}>{label}</Badge>
        {#if turn.error}<span class="muted">{turn.error.message}</span>{/if}
      {/if}
    </div>
  {/if}
</div>

<style>
  .command {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 6px;
    outline: none;
    scroll-margin: 96px;
  }

  .foot {
    display: flex;
    align-items: center;
    gap: var(--space-3);
  }
</style>
