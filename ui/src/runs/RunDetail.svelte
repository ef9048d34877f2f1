<!-- @component One run, live or afterwards. -->
<script lang="ts">
  import BookOpen from "@lucide/svelte/icons/book-open";
  import { formatDuration } from "../shared/turn/trace/usage";
  import RevisionDialog from "../shared/playbook/RevisionDialog.svelte";
  import { EmptyState, FailureState, formatTime, Tooltip, visible } from "../shared";
  import Disclosure from "../shared/Disclosure.svelte";
  import Prose from "../shared/run/steps/Prose.svelte";
  import Rollback from "../shared/run/steps/Rollback.svelte";
  import { isCommand } from "./keys";
  import Outcome from "./Outcome.svelte";
  import RunBar from "./RunBar.svelte";
  import Steps from "../shared/run/steps/Steps.svelte";
  import { watchRun } from "../shared/run/watch";
  import { inputLabel, isOver, nameOf } from "../shared/run/words";

  interface Props {
    id: string;
    /** Whether it is in view. Otherwise it neither reloads nor takes keys. */
    shown: boolean;
    onback: () => void;
  }

  let { id, shown, onback }: Props = $props();

  const watched = watchRun(() => (shown ? id : null));
  const run = $derived(watched.value);
  let scroller: HTMLElement;
  let showingRevision = $state(false);

  export function focus(): void {
    scroller.focus({ preventScroll: true });
  }

  function goToStep() {
    const step = scroller.querySelector<HTMLElement>("[aria-current=step] > .body");
    step?.focus({ preventScroll: true });
    step?.scrollIntoView({ block: "start" });
  }
</script>

<RunBar {run} {shown} {onback} onlocate={goToStep} />
<!-- A region that scrolls must be reachable by keyboard. -->
<!-- svelte-ignore a11y_no_noninteractive_tabindex -->
<section bind:this={scroller} tabindex="0" aria-label="Run">
  {#if watched.failure}
    <FailureState
      title="This run could not be read"
      text={watched.failure.message}
      onretry={watched.load}
    />
  {:else if run}
    <div class="column">
      <div class="heading">
        <h2 dir="auto">{nameOf(run)}</h2>
        <div class="facts">
          <Tooltip text="Show the version that ran">
            {#snippet children(props)}
              <button {...props} type="button" onclick={() => (showingRevision = true)}>
                <BookOpen size={13} />
                <span class="truncate">{run.name}</span>
                <span class="revision">{run.revision.slice(-7)}</span>
              </button>
            {/snippet}
          </Tooltip>
          <span>
            {formatTime(run.startedAt)}
            {#if run.endedAt !== null}· took {formatDuration(run.endedAt - run.startedAt)}{/if}
            · {run.onFailure === "abort" ? "waits at" : "goes on after"} a failure
          </span>
        </div>
      </div>
      {#if run.inputs.length > 0}
        <dl aria-label="Inputs">
          {#each run.inputs as { name, value, secret } (name)}
            <dt>{inputLabel(name)}</dt>
            <dd class={{ muted: !value || secret }} dir="auto">
              {secret ? "A secret. It is not saved." : visible(value) || "Empty"}
            </dd>
          {/each}
        </dl>
      {/if}
      {#if run.instructions?.trim()}
        <Disclosure>
          {#snippet line()}The playbook's instructions{/snippet}
          <Prose text={run.instructions} revision={run.revision} />
        </Disclosure>
      {/if}
      <Steps
        {run}
        takesDrops={shown}
        takes={(event) => shown && isCommand(event)}
        onanswered={focus}
      />
      {#if run.closing}<Prose text={run.closing} revision={run.revision} />{/if}
      {#if isOver(run) || run.checks.length > 0}<Outcome {run} />{/if}
      {#if run.rollback?.length}<Rollback steps={run.rollback} revision={run.revision} />{/if}
    </div>
  {:else}
    <EmptyState loading title="Loading the run" />
  {/if}
</section>

{#if run && showingRevision}
  <RevisionDialog revision={run.revision} onclose={() => (showingRevision = false)} />
{/if}

<style>
  section {
    position: relative;
    display: flex;
    flex: 1 1 0;
    flex-direction: column;
    overflow-y: auto;
    outline: none;
  }

  .column {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: var(--space-5);
    width: min(100%, 800px);
    margin: 0 auto;
    padding: var(--space-5) var(--space-5) 48px;
  }

  h2 {
    font-size: var(--text-title);
    font-weight: 650;
    letter-spacing: -0.02em;
    line-height: 1.3;
    overflow-wrap: anywhere;
  }

  .facts {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    gap: var(--space-1) var(--space-3);
    margin-top: var(--space-2);
    color: var(--text-muted);
    font-size: var(--text-sm);
  }

  button {
    display: flex;
    align-items: center;
    gap: 6px;
    min-width: 0;
    height: 24px;
    padding: 0 10px 0 9px;
    border-radius: 12px;
    background: var(--accent-soft);
    color: var(--accent-text);
    font-weight: 550;
    transition: box-shadow var(--quick);
  }

  button:hover {
    box-shadow: inset 0 0 0 1px currentColor;
  }

  .revision {
    font: var(--text-xs) var(--font-mono);
  }

  dl {
    display: grid;
    grid-template-columns: fit-content(30%) minmax(0, 1fr);
    gap: var(--space-1) var(--space-4);
    margin: calc(-1 * var(--space-2)) 0 0;
    padding: 10px var(--space-3);
    border: 1px solid var(--border);
    border-radius: var(--radius);
    overflow-wrap: anywhere;
  }

  dt {
    color: var(--text-muted);
  }

  dd {
    margin: 0;
    white-space: pre-wrap;
  }
</style>
