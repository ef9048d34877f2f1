<!-- @component The latest answer or, if no model gives one, the playbook itself. -->
<script lang="ts">
  import { commands, onChanged } from "../api";
  import ApprovalCard from "../shared/turn/ApprovalCard.svelte";
  import Likeliest from "../shared/turn/Likeliest.svelte";
  import Markdown from "../shared/markdown/Markdown.svelte";
  import { Button, Notice, plural, Spinner } from "../shared";
  import Reply from "./Reply.svelte";
  import type { Request } from "./request.svelte";

  interface Props {
    request: Request;
    oncontinue: () => void;
    /** An approval has gone, and the focus with it. */
    onanswered: () => void;
  }

  let { request, oncontinue, onanswered }: Props = $props();

  const { thread, turn, failure } = $derived(request);
  const ended = $derived(!thread.running);
  const withoutModel = $derived(turn?.status === "done" && turn.model === null && !turn.run);
  const calling = $derived(turn?.trace.findLast(({ state }) => state === "running")?.tool);
  const first = $derived(thread.turns.length <= 1);
  const toFillIn = $derived(first && failure?.code === "bad-input" ? request.playbook : null);
  // The failure is shown already; a name that is no playbook's would only fail the same way again.
  const fallback = $derived(
    first && ended && failure && !turn?.answer && !turn?.run && !toFillIn
      ? request.filledIn().catch(() => null)
      : null,
  );
  const waiting = $derived(thread.cards.filter(({ state }) => state === "waiting").length);

  $effect(() => {
    void thread.loadCards();
    return onChanged("conversations", thread.loadCards);
  });

  /** The card takes the focus, but none of its buttons does: a key meant for another app allows nothing. */
  function present(element: HTMLElement) {
    element.focus();
    element.scrollIntoView({ block: "nearest" });
    return onanswered;
  }
</script>

{#snippet toSettings(label: string)}
  <Button size="small" onclick={() => commands.openMain({ kind: "settings" })}>{label}</Button>
{/snippet}

{#each thread.warnings as warning, index (index)}<Notice tone="warning">{warning}</Notice>{/each}
{#if withoutModel}
  <Notice tone="accent">
    No model is set up, so here is the playbook itself.
    {#snippet actions()}{@render toSettings("Set up a model")}{/snippet}
  </Notice>
{/if}

{#if turn}<Reply {turn} />{/if}

{#if turn?.run}
  <!-- The card says how it stands, and asks what it has to ask. -->
{:else if turn?.approval}
  {#key turn.approval.id}
    <div class="approval" tabindex="-1" {@attach present}>
      <ApprovalCard approval={turn.approval} />
    </div>
  {/key}
{:else if !ended && (thread.notice || calling || !turn?.answer)}
  <p class="working">
    <Spinner size={14} />{thread.notice ?? (calling ? `Using ${calling}` : "Thinking")}
  </p>
{/if}

{#if ended && turn?.error?.code === "no-model" && !turn.run}
  <Likeliest
    {turn}
    onpick={(playbook) => thread.run({ kind: "correct", turn: turn.id, playbook })}
    onsetup={() => commands.openMain({ kind: "settings" })}
  />
{:else if ended && failure && !turn?.run}
  <Notice tone={turn?.answer ? "warning" : "danger"}>
    {failure.message}
    {#snippet actions()}
      {#if toFillIn}
        <Button size="small" onclick={() => commands.openMain({ kind: "start", ...toFillIn })}>
          Fill in its details
        </Button>
      {:else if turn?.status === "failed"}
        {@render toSettings("Model settings")}
      {/if}
    {/snippet}
  </Notice>
{/if}
{#await fallback then text}
  {#if text}
    <h2 class="muted">
      Here is the playbook. Follow it yourself, or paste it into another assistant.
    </h2>
    <Markdown {text} />
  {/if}
{/await}

{#if waiting > 0}
  <Notice tone="accent">
    The agent proposes {plural(waiting, "change")} to your playbooks. Nothing is saved until you accept.
    {#snippet actions()}<Button size="small" onclick={oncontinue}>Review</Button>{/snippet}
  </Notice>
{/if}

<style>
  .approval {
    outline: none;
  }

  .working {
    display: flex;
    align-items: center;
    gap: var(--space-2);
    color: var(--text-muted);
  }

  h2 {
    margin-top: var(--space-1);
    font-size: var(--text-sm);
    font-weight: 500;
  }
</style>
