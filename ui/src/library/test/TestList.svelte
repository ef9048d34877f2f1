<!-- @component The test requests of one kind, and a line to add another. -->
<script lang="ts">
  import Plus from "@lucide/svelte/icons/plus";
  import { Badge, isComposing, Rows, toasts } from "../../shared";
  import Group from "../../shared/Group.svelte";
  import TestRow from "./TestRow.svelte";
  import type { Tests } from "./tests.svelte";

  interface Props {
    shouldTrigger: boolean;
    tests: Tests;
    readOnly: boolean;
    oncompare: (request: string) => void;
  }

  let { shouldTrigger, tests, readOnly, oncompare }: Props = $props();
  let typed = $state("");

  const rows = $derived(
    (tests.list.value ?? [])
      .filter((request) => request.shouldTrigger === shouldTrigger)
      .map((request) => ({
        request,
        result: tests.run.value?.results.find(({ query }) => query === request.query),
      })),
  );
  const passing = $derived(rows.filter(({ result }) => result?.fires === shouldTrigger).length);
  const label = $derived(
    `Add a request that it should ${shouldTrigger ? "" : "not "}be chosen for`,
  );
  const note = $derived.by(() => {
    if (rows.length > 0 || readOnly) return undefined;
    return shouldTrigger
      ? "Type requests as people would, such as “write up my week”. They are checked as you edit."
      : "Requests that sound similar, but need something else.";
  });

  async function add() {
    const query = typed;
    if (!query.trim()) return;
    typed = "";
    try {
      await tests.put({ query, shouldTrigger });
    } catch (thrown) {
      typed ||= query;
      toasts.error(thrown);
    }
  }
</script>

<Group title={shouldTrigger ? "Should be chosen for" : "Should not be chosen for"} {note}>
  {#snippet aside()}
    <span role="status">
      {#if rows.some(({ result }) => result)}
        <Badge tone={passing === rows.length ? "success" : "warning"}>
          {passing} of {rows.length} pass
        </Badge>
      {/if}
    </span>
  {/snippet}
  <Rows>
    {#each rows as { request, result }, index (index)}
      <TestRow {request} {result} {tests} {readOnly} {oncompare} />
    {/each}
    {#if !readOnly}
      <li class="add">
        <Plus size={15} />
        <input
          bind:value={typed}
          dir="auto"
          autocomplete="off"
          aria-label={label}
          placeholder={label}
          onkeydown={(event) => event.key === "Enter" && !isComposing(event) && add()}
          onblur={() => document.hasFocus() && add()}
        />
      </li>
    {:else if rows.length === 0}
      <li>This playbook has none.</li>
    {/if}
  </Rows>
</Group>

<style>
  li {
    display: flex;
    align-items: center;
    gap: 10px;
    height: 36px;
    padding: 0 var(--space-3);
    border-radius: 8px;
    color: var(--text-muted);
  }

  li:not(:first-child) {
    border-top: 1px solid var(--border);
    border-radius: 0 0 8px 8px;
  }

  .add:focus-within {
    outline: 1px solid var(--accent-text);
    box-shadow: 0 0 0 4px var(--selection);
  }

  input {
    flex: 1;
    min-width: 0;
    height: 100%;
    outline: none;
    color: var(--text);
  }
</style>
