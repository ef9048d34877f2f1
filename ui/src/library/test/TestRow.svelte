<!-- @component One test request, edited in place, and what became of it. -->
<script lang="ts">
  import ArrowUpDown from "@lucide/svelte/icons/arrow-up-down";
  import CircleCheck from "@lucide/svelte/icons/circle-check";
  import CircleDashed from "@lucide/svelte/icons/circle-dashed";
  import CircleX from "@lucide/svelte/icons/circle-x";
  import Columns2 from "@lucide/svelte/icons/columns-2";
  import Trash2 from "@lucide/svelte/icons/trash-2";
  import type { TestRequest, TestResult } from "../../api";
  import { autosize, isComposing, isShortcut, Menu, toasts } from "../../shared";
  import type { Tests } from "./tests.svelte";

  interface Props {
    request: TestRequest;
    /** Missing until it has been checked. */
    result: TestResult | undefined;
    tests: Tests;
    readOnly: boolean;
    oncompare: (request: string) => void;
  }

  let { request, result, tests, readOnly, oncompare }: Props = $props();

  const { query, shouldTrigger } = $derived(request);
  let text = $derived(query);
  const passes = $derived(result?.fires === shouldTrigger);
  const outcome = $derived.by(() => {
    if (!result) return "";
    const { fires, winner, place } = result;
    if (fires) return "Chosen";
    if (winner !== null) return `${winner} is chosen`;
    return shouldTrigger && place !== null ? "Not a close enough match" : "No playbook is chosen";
  });

  async function keep() {
    if (!text.trim()) text = query;
    if (text !== query)
      await toasts.attempt(() => tests.put({ query: text, shouldTrigger }, query));
  }

  function onkeydown(event: KeyboardEvent) {
    if (isComposing(event)) return;
    if (isShortcut(event, "Enter")) void keep();
    else if (event.key === "Escape" && text !== query) text = query;
    else return;
    event.preventDefault();
    event.stopPropagation();
  }
</script>

<li>
  <span class="mark" role="img" aria-label={result ? (passes ? "Passes" : "Fails") : "Not checked"}>
    {#if !result}
      <CircleDashed size={15} color="var(--text-muted)" />
    {:else if passes}
      <CircleCheck size={15} color="var(--success)" />
    {:else}
      <CircleX size={15} color="var(--danger)" />
    {/if}
  </span>
  <textarea
    bind:value={text}
    rows="1"
    dir="auto"
    aria-label="Test request"
    readonly={readOnly}
    {onkeydown}
    onblur={keep}
    {@attach autosize(() => text)}></textarea>
  <span class={["outcome truncate", { fails: !passes }]} title={outcome}>{outcome}</span>
  <Menu
    size="small"
    label="Actions for “{query}”"
    items={[
      { label: "Compare answers…", icon: Columns2, onselect: () => oncompare(query) },
      {
        label: shouldTrigger ? "Should not be chosen" : "Should be chosen",
        icon: ArrowUpDown,
        disabled: readOnly,
        onselect: () => toasts.attempt(() => tests.put({ query, shouldTrigger: !shouldTrigger })),
      },
      {
        label: "Remove",
        icon: Trash2,
        danger: true,
        disabled: readOnly,
        onselect: () => toasts.attempt(() => tests.remove(request)),
      },
    ]}
  />
</li>

<style>
  li {
    display: flex;
    align-items: flex-start;
    gap: 6px;
    padding: 6px 6px 6px var(--space-3);
  }

  li:not(:first-child) {
    border-top: 1px solid var(--border);
  }

  .mark {
    display: flex;
    align-items: center;
    height: 24px;
  }

  textarea {
    flex: 1;
    min-width: 0;
    max-height: 104px;
    padding: 2px var(--space-1);
    border-radius: var(--radius-small);
    line-height: 20px;
    resize: none;
  }

  .outcome {
    max-width: 36%;
    color: var(--text-muted);
    font-size: var(--text-sm);
    line-height: 24px;
  }

  .fails {
    color: var(--danger);
  }
</style>
