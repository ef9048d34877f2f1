<script lang="ts" generics="T extends string">
  import Check from "@lucide/svelte/icons/check";
  import ChevronsUpDown from "@lucide/svelte/icons/chevrons-up-down";
  import { Select } from "bits-ui";
  import Field, { type FieldProps } from "./Field.svelte";
  import type { Option } from "./types";

  interface Props extends FieldProps {
    value: T;
    options: Option<T>[];
    placeholder?: string;
    disabled?: boolean;
    onchange?: (value: T) => void;
  }

  let { value = $bindable(), options, placeholder, disabled, onchange, ...field }: Props = $props();

  const chosen = $derived(options.find((option) => option.value === value));

  function choose(picked: string) {
    const option = options.find((option) => option.value === picked);
    if (!option) return;
    value = option.value;
    onchange?.(option.value);
  }
</script>

<Field {...field}>
  {#snippet children(control)}
    <Select.Root type="single" items={options} {disabled} bind:value={() => value, choose}>
      <Select.Trigger {...control}>
        {#snippet child({ props })}
          <button class="input" {...props}>
            <span class={["truncate", { muted: !chosen }]}>{chosen?.label ?? placeholder}</span>
            <ChevronsUpDown size={13} color="var(--text-muted)" />
          </button>
        {/snippet}
      </Select.Trigger>
      <Select.Portal>
        <Select.Content class="popup" sideOffset={4} align="start" aria-label={field.label}>
          {#each options as option (option.value)}
            <Select.Item class="popup-item" value={option.value} label={option.label}>
              <span class="option" dir="auto">
                {option.label}
                {#if option.note}<small class="muted">{option.note}</small>{/if}
              </span>
              {#if option.value === value}<Check size={14} />{/if}
            </Select.Item>
          {/each}
        </Select.Content>
      </Select.Portal>
    </Select.Root>
  {/snippet}
</Field>

<style>
  button {
    display: flex;
    align-items: center;
    justify-content: space-between;
    gap: var(--space-2);
    padding-right: var(--space-2);
  }

  .option {
    flex: 1;
    overflow-wrap: anywhere;
  }

  small {
    display: block;
    font-size: var(--text-sm);
  }
</style>
