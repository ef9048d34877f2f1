<!-- @component Asks for one of a run's inputs, in the way that suits its kind. -->
<script lang="ts">
  import FolderOpen from "@lucide/svelte/icons/folder-open";
  import { commands, type Input } from "../../api";
  import { Button, Select, TextArea, TextField, toasts } from "../../shared";
  import { inputLabel, isYes } from "../../shared/run/words";

  interface Props {
    input: Input;
    /** Empty leaves it to the default. */
    value: string;
    missing: boolean;
    error: string | undefined;
    onkeydown: (event: KeyboardEvent) => void;
  }

  let { input, value = $bindable(), missing, error, onkeydown }: Props = $props();

  const { kind, name, description, required } = $derived(input);
  const label = $derived(
    required || name === "ARGUMENTS" ? inputLabel(name) : `${name} (optional)`,
  );
  const field = $derived({
    label,
    error,
    hint: description,
    placeholder: input.default ?? undefined,
  });
  const YES_NO = [
    { value: "yes", label: "Yes" },
    { value: "no", label: "No" },
  ];

  /** A required one has no answer until it is given one. */
  const answer = $derived.by(() => {
    const given = value || input.default;
    if (isYes(given)) return "yes";
    return given || !required ? "no" : "";
  });

  async function pick() {
    const [folder] = (await toasts.attempt(() => commands.pickPaths("folder"))) ?? [];
    if (folder) value = folder;
  }
</script>

<div class={{ folder: kind === "folder" }} data-missing={missing}>
  {#if kind === "choice"}
    <Select
      {...field}
      placeholder="Choose"
      options={input.choices.map((choice) => ({ value: choice, label: choice }))}
      bind:value={() => value || (input.default ?? ""), (chosen) => (value = chosen)}
    />
  {:else if kind === "yes-no"}
    <Select
      {...field}
      placeholder="Choose"
      options={YES_NO}
      bind:value={() => answer, (chosen) => (value = chosen)}
    />
  {:else if kind === "secret"}
    <TextField
      {...field}
      type="password"
      hint={`${description} It is not saved, shown again or sent to a model.`.trim()}
      {onkeydown}
      bind:value
    />
  {:else if kind === "number"}
    <TextField {...field} inputmode="decimal" {onkeydown} bind:value />
  {:else if kind === "folder"}
    <TextField {...field} {onkeydown} bind:value />
    <span>
      <Button icon={FolderOpen} aria-label="Choose a folder for {name}" onclick={pick}>
        Choose…
      </Button>
    </span>
  {:else}
    <TextArea {...field} rows={1} {onkeydown} bind:value />
  {/if}
</div>

<style>
  .folder {
    display: grid;
    grid-template-columns: minmax(0, 1fr) auto;
    align-items: start;
    gap: var(--space-2);
  }

  span {
    padding-top: 23px;
  }
</style>
