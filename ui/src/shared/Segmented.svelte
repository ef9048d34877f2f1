<!-- @component One choice among a few, all in view. -->
<script lang="ts" generics="T extends string">
  import { RadioGroup } from "bits-ui";
  import type { Option } from "./types";

  interface Props {
    label: string;
    value: T | null;
    options: Option<T>[];
    onchange: (value: T) => void;
  }

  let { label, value, options, onchange }: Props = $props();

  function choose(picked: string) {
    const option = options.find((option) => option.value === picked);
    if (option) onchange(option.value);
  }
</script>

<RadioGroup.Root orientation="horizontal" aria-label={label} bind:value={() => value ?? "", choose}>
  {#snippet child({ props })}
    <div {...props}>
      {#each options as option (option.value)}
        <RadioGroup.Item value={option.value}>
          {#snippet child({ props })}<button {...props}>{option.label}</button>{/snippet}
        </RadioGroup.Item>
      {/each}
    </div>
  {/snippet}
</RadioGroup.Root>

<style>
  div {
    display: inline-flex;
    flex: none;
    padding: 2px;
    border-radius: var(--radius);
    background: var(--bg-rail);
  }

  button {
    height: 24px;
    padding: 0 10px;
    border-radius: 5px;
    color: var(--text-muted);
    font-size: var(--text-sm);
    font-weight: 500;
    white-space: nowrap;
  }

  button:hover {
    color: var(--text);
  }

  button[aria-checked="true"] {
    background: var(--bg-raised);
    color: var(--text);
    box-shadow:
      0 0 0 1px var(--border),
      var(--shadow-small);
  }
</style>
