<!-- @component One side's answers to a test, each with its checks. -->
<script lang="ts">
  import CircleCheck from "@lucide/svelte/icons/circle-check";
  import CircleHelp from "@lucide/svelte/icons/circle-question-mark";
  import CircleX from "@lucide/svelte/icons/circle-x";
  import type { CaseResult } from "../../api";
  import { formatTime, Notice, visible } from "../../shared";

  let { result }: { result: CaseResult } = $props();
</script>

{#each result.answers as { answer, checks, error }, repeat (repeat)}
  {#if result.answers.length > 1}<h5>Answer {repeat + 1}</h5>{/if}
  {#if error}<Notice tone="warning">{error}</Notice>{/if}
  <!-- As source, since that is what the checks look at. -->
  {#if answer}<pre dir="auto">{visible(answer.trim())}</pre>{/if}
  <ul>
    {#each checks as { text, passed, by, evidence, note }, index (index)}
      <li>
        <span role="img" aria-label={passed === null ? "Not judged" : passed ? "Passed" : "Failed"}>
          {#if passed === null}
            <CircleHelp size={14} color="var(--warning)" />
          {:else if passed}
            <CircleCheck size={14} color="var(--success)" />
          {:else}
            <CircleX size={14} color="var(--danger)" />
          {/if}
        </span>
        <div>
          <p dir="auto">{text}</p>
          {#if passed === null}
            <p class="muted">Not judged. {note}</p>
          {:else if by === "model"}
            <p class="muted" dir="auto">Judged by a model ({result.judge}). {note}</p>
            {#if evidence}<blockquote dir="auto">{visible(evidence)}</blockquote>{/if}
          {/if}
        </div>
      </li>
    {/each}
  </ul>
{/each}
<p class="muted">{result.model}, {formatTime(result.createdAt)}</p>

<style>
  pre {
    margin: 0;
    padding: var(--space-2) var(--space-3);
    border-radius: var(--radius);
    background: var(--bg-sunken);
    font: inherit;
    white-space: pre-wrap;
  }

  h5 {
    margin: 0;
    font-size: inherit;
    font-weight: 550;
  }

  ul {
    display: grid;
    gap: 6px;
    margin: 0;
    padding: 0;
  }

  li {
    display: grid;
    grid-template-columns: auto minmax(0, 1fr);
    gap: 6px;
  }

  span {
    display: flex;
    padding-top: 2px;
  }

  blockquote {
    margin: 2px 0 0;
    padding-left: var(--space-2);
    border-left: 2px solid var(--border-strong);
    color: var(--text-soft);
  }
</style>
