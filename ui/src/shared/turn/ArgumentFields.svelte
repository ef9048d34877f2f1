<script lang="ts">
  import Select from "../Select.svelte";
  import Switch from "../Switch.svelte";
  import TextField from "../TextField.svelte";
  import { isYes } from "../run/words";
  import type { ArgumentForm } from "./argument-form.svelte";

  let { form }: { form: ArgumentForm } = $props();

  /** `customer_id` reads as "Customer id". */
  function labelOf(name: string, index: number): string {
    const words = name.replaceAll(/[_-]+/g, " ").replaceAll(/(\p{Ll})(\p{Lu})/gu, "$1 $2");
    return words.trim().replace(/^./u, (first) => first.toUpperCase()) || `Detail ${index + 1}`;
  }
</script>

<div role="group" aria-label="Details for this playbook">
  {#each form.fields as field, index (index)}
    {#if field.kind === "choice"}
      <Select
        label={labelOf(field.name, index)}
        hint={field.description}
        placeholder={field.default ?? (field.required ? "Required" : "Choose")}
        options={field.choices.map((value) => ({ value, label: value }))}
        bind:value={() => form.valueAt(index), (value) => form.set(index, value)}
      />
    {:else if field.kind === "yes-no"}
      <Switch
        label={labelOf(field.name, index)}
        hint={field.description}
        bind:checked={
          () => isYes(form.valueAt(index) || field.default),
          (on) => form.set(index, on ? "yes" : "no")
        }
      />
    {:else}
      <TextField
        label={labelOf(field.name, index)}
        hint={field.description}
        placeholder={field.default ?? (field.required ? "Required" : undefined)}
        bind:value={() => form.valueAt(index), (value) => form.set(index, value)}
      />
    {/if}
  {/each}
</div>

<style>
  div {
    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(160px, 1fr));
    gap: var(--space-2) var(--space-3);
    max-height: 40vh;
    padding: var(--space-2) var(--space-4);
    overflow-y: auto;
  }
</style>
