<script lang="ts">
  import type { HTMLInputAttributes } from "svelte/elements";
  import Field, { type FieldProps } from "./Field.svelte";

  type Props = FieldProps & Omit<HTMLInputAttributes, "value"> & { value: string };

  let { label, hideLabel, hint, error, warning, value = $bindable(), ...rest }: Props = $props();
</script>

<Field {label} {hideLabel} {hint} {error} {warning}>
  {#snippet children(control)}
    <input
      class="input"
      dir="auto"
      autocomplete="off"
      spellcheck="false"
      bind:value
      {...control}
      {...rest}
    />
  {/snippet}
</Field>
