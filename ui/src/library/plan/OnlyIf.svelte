<!-- @component A step's condition, as a sentence made of menus. -->
<script lang="ts">
  import X from "@lucide/svelte/icons/x";
  import type { InputForm, WhenForm, WhenTest } from "../../api";
  import { IconButton, Select, TextArea, type Option } from "../../shared";
  import { valuesOf, type Subject } from "./when";

  interface Props {
    when: WhenForm;
    subjects: Subject[];
    inputs: InputForm[];
    /** Null for no condition. */
    onchange: (when: WhenForm | null) => void;
  }

  let { when, subjects, inputs, onchange }: Props = $props();

  /** With an `ending`, there is no value left to give. */
  type Test = Option<string> & { test: WhenTest; ending?: string };
  const offer = (label: string, test: WhenTest, ending?: string): Test => ({
    value: label,
    label,
    test,
    ending,
  });
  const TESTS = {
    input: [offer("is", "is"), offer("is not", "is-not")],
    step: [
      offer("is done", "is", "done"),
      offer("has failed", "is", "failed"),
      offer("is skipped", "is", "skipped"),
      offer("is not done", "is-not", "done"),
      offer("has not failed", "is-not", "failed"),
      offer("is not skipped", "is-not", "skipped"),
      offer("has a result that contains", "contains"),
      offer("has a result that matches", "matches"),
    ],
  };
  const PLACEHOLDERS = {
    is: "empty",
    "is-not": "empty",
    contains: "Text to find",
    matches: "Regular expression",
  };

  const tests = $derived(TESTS[when.subject]);
  const chosen = $derived(
    tests.find(({ test, ending = when.value }) => test === when.test && ending === when.value),
  );
  const input = $derived(inputs.find(({ name }) => when.subject === "input" && name === when.name));
  const values = $derived(input && valuesOf(input));

  function chooseSubject(value: string) {
    const subject = subjects.find((subject) => subject.value === value);
    if (subject && !subject.is(when)) onchange(subject.begin());
  }

  function chooseTest(value: string) {
    const { test = when.test, ending } = tests.find((test) => test.value === value) ?? {};
    onchange({ ...when, test, value: ending ?? (chosen?.ending ? "" : when.value) });
  }

  const setValue = (value: string) => onchange({ ...when, value });
</script>

<div class="when" role="group" aria-label="Only if">
  <span>Only if</span>
  <div class="parts">
    <Select
      hideLabel
      label="What it depends on"
      placeholder={when.name}
      options={subjects}
      bind:value={() => subjects.find(({ is }) => is(when))?.value ?? "", chooseSubject}
    />
    <Select
      hideLabel
      label="Comparison"
      placeholder="Choose…"
      options={tests}
      bind:value={() => chosen?.value ?? "", chooseTest}
    />
    {#if values}
      <Select
        hideLabel
        label="Value"
        placeholder={when.value || "empty"}
        options={values.map((value) => ({ value, label: value }))}
        bind:value={() => when.value, setValue}
      />
    {:else if !chosen?.ending}
      <TextArea
        hideLabel
        rows={1}
        label="Value"
        placeholder={PLACEHOLDERS[when.test]}
        bind:value={() => when.value, setValue}
      />
    {/if}
  </div>
  <span>
    <IconButton size="small" icon={X} label="Remove the condition" onclick={() => onchange(null)} />
  </span>
</div>

<style>
  .when {
    display: flex;
    gap: var(--space-2);
  }

  span {
    display: flex;
    flex: none;
    align-items: center;
    height: var(--control-height);
    color: var(--text-soft);
    font-size: var(--text-sm);
  }

  .parts {
    display: flex;
    flex: 1;
    flex-wrap: wrap;
    gap: var(--space-2);
    min-width: 0;
  }

  .parts > :global(.field) {
    flex: 1 1 auto;
    min-width: 80px;
    max-width: 100%;
  }
</style>
