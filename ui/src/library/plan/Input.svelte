<!-- @component The fields of one input. -->
<script lang="ts">
  import type { InputForm, InputKind } from "../../api";
  import { Select, Switch, TextArea, TextField, type Option } from "../../shared";
  import { valuesOf } from "./when";
  import Words from "./Words.svelte";

  let { input = $bindable() }: { input: InputForm } = $props();

  const KINDS: Option<InputKind>[] = [
    { value: "text", label: "Text" },
    { value: "choice", label: "Choice", note: "One from a list" },
    { value: "number", label: "Number" },
    { value: "yes-no", label: "Yes or no" },
    { value: "folder", label: "Folder" },
    { value: "secret", label: "Secret", note: "Such as a password" },
  ];
  /** A menu's value cannot be empty, and no choice is only a space. */
  const NONE = " ";

  const values = $derived(valuesOf(input));
  /** What each kind held when it was left, so that trying another one loses nothing. */
  const left: Partial<Record<InputKind, Pick<InputForm, "choices" | "default">>> = {};

  function setKind(kind: InputKind) {
    left[input.kind] = { choices: input.choices, default: input.default };
    const keepsDefault =
      kind === "text" ||
      kind === "folder" ||
      (kind === "number" && Number.isFinite(Number(input.default)));
    Object.assign(
      input,
      { kind },
      left[kind] ?? { choices: [], default: keepsDefault ? input.default : "" },
    );
  }
</script>

<div class="line">
  <TextField hideLabel label="Name of the input" placeholder="Name" bind:value={input.name} />
  <Select hideLabel label="Kind of input" options={KINDS} bind:value={() => input.kind, setKind} />
  <Switch label="Required" bind:checked={input.required} />
</div>
<TextArea
  hideLabel
  rows={1}
  label="What the input is"
  placeholder="What to ask for, such as “The ticket number”"
  bind:value={input.description}
/>
<!-- What does not belong to its kind stays in view while it holds something, so that it can be emptied. -->
{#if input.kind === "choice" || input.choices.length > 0}
  <Words
    label="Choices"
    placeholder="staging"
    hint="Press Enter after each choice."
    bind:words={input.choices}
  />
{/if}
{#if values}
  <Select
    hideLabel
    label="Default"
    placeholder="Default: {input.default}"
    options={[
      { value: NONE, label: "No default" },
      ...values.map((value) => ({ value, label: `Default: ${value}` })),
    ]}
    bind:value={
      () => input.default || NONE, (value) => (input.default = value === NONE ? "" : value)
    }
  />
{:else if input.kind !== "secret" || input.default}
  <TextArea hideLabel rows={1} label="Default" placeholder="Default" bind:value={input.default} />
{:else}
  <p class="muted">
    A secret is asked for on every run. It is never stored or sent to a model, so it has no default.
  </p>
{/if}

<style>
  p {
    font-size: var(--text-sm);
  }
</style>
