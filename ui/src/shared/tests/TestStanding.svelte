<!-- @component How a version that is about to be shared or accepted does in its answer tests. It stops nothing. -->
<script lang="ts">
  import { onDestroy } from "svelte";
  import { commands, type TestOptions, type TestReport, type Tried } from "../../api";
  import { Button, Notice, watch } from "../index";
  import { Work } from "./work.svelte";
  import WorkProgress from "./WorkProgress.svelte";

  interface Props {
    playbook: string;
    /** Null for an update that is yet to be merged, on which nothing can have been run. */
    revision: string | null;
  }

  let { playbook, revision }: Props = $props();

  const OPTIONS: TestOptions = { model: null, judge: null, against: null, repeats: null, only: [] };
  const work = new Work<TestReport>();

  const standing = watch(
    () => ({ playbook, revision }),
    (asked) => commands.testStanding(asked.playbook, asked.revision),
    { topics: ["tests"] },
  );
  const version: Tried | null = $derived(revision === null ? null : { kind: "revision", revision });
  // With no model there is no cost, and nothing to offer.
  const cost = watch(
    () => (standing.value?.allPass === false ? version : null),
    (tried) => commands.costOfTests(playbook, tried, OPTIONS),
  );
  const failure = $derived(standing.failure ?? work.failure ?? work.result?.stopped);

  function run(tried: Tried) {
    void work.run((job, report) => commands.runTests(playbook, tried, OPTIONS, job, report));
  }

  onDestroy(work.stop);
</script>

{#if work.progress}
  <WorkProgress progress={work.progress} onstop={work.stop} />
{:else if standing.value}
  {const { allPass, message, failures } = $derived(standing.value)}
  <Notice tone={allPass ? "success" : "warning"}>
    {message}
    {#each failures as line, index (index)}<p>{line}</p>{/each}
    {#if !allPass && cost.value}<p class="muted">
        You can run them {failures.length > 0 ? "again" : "now"}. {cost.value}
      </p>{/if}
    {#snippet actions()}
      {#if !allPass && cost.value && version}
        <Button size="small" onclick={() => run(version)}>Run the tests</Button>
      {/if}
    {/snippet}
  </Notice>
{/if}
{#if failure && failure.code !== "cancelled"}<Notice tone="danger">{failure.message}</Notice>{/if}
