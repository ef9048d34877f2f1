<script lang="ts">
  import type { HTMLTextareaAttributes } from "svelte/elements";
  import { autosize } from "./autosize.svelte";
  import Field, { type FieldProps } from "./Field.svelte";

  type Props = FieldProps &
    Omit<HTMLTextareaAttributes, "value"> & { value: string; mono?: boolean };

  let {
    label,
    hideLabel,
    hint,
    error,
    warning,
    mono = false,
    value = $bindable(),
    ...rest
  }: Props = $props();
</script>

<Field {label} {hideLabel} {hint} {error} {warning}>
  {#snippet children(control)}
    <textarea
      class={["input", { mono }]}
      dir="auto"
      rows="2"
      bind:value
      {...control}
      {...rest}
      {@attach autosize(() => value)}></textarea>
  {/snippet}
</Field>

<style>
  textarea {
    max-height: 45vh;
    resize: none;
  }

  .mono {
    font: var(--text-sm) / 1.6 var(--font-mono);
    font-variant-ligatures: none;
  }
</style>
