<script lang="ts">
  import Search from "@lucide/svelte/icons/search";
  import X from "@lucide/svelte/icons/x";
  import type { HTMLInputAttributes } from "svelte/elements";
  import { isComposing } from "./keys";

  type Props = Omit<HTMLInputAttributes, "value"> & { label: string; value: string };

  let { label, value = $bindable(), onkeydown, ...rest }: Props = $props();
  let input: HTMLInputElement;

  export function focus(): void {
    input.focus();
    input.select();
  }

  function clear() {
    value = "";
    input.focus();
  }
</script>

<div class="input search">
  <Search size={14} />
  <input
    bind:this={input}
    bind:value
    role="searchbox"
    dir="auto"
    autocomplete="off"
    spellcheck="false"
    aria-label={label}
    placeholder={label}
    onkeydown={(event) => {
      if (isComposing(event)) return;
      if (event.key === "Escape" && value) clear();
      else onkeydown?.(event);
    }}
    {...rest}
  />
  {#if value}
    <button type="button" aria-label="Clear the search" onclick={clear}><X size={13} /></button>
  {/if}
</div>

<style>
  .search {
    display: flex;
    align-items: center;
    gap: 7px;
    padding: 0 3px 0 9px;
    color: var(--text-muted);
  }

  .search:not(:focus-within) {
    border-color: var(--border);
  }

  input {
    flex: 1;
    min-width: 0;
    height: 28px;
    outline: none;
    color: var(--text);
  }

  button {
    display: grid;
    place-items: center;
    width: 24px;
    height: 24px;
    border-radius: var(--radius-small);
  }
</style>
