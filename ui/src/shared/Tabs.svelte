<!-- @component Tabs over one panel, which fills the height that is left. -->
<script lang="ts" generics="T extends string">
  import { Tabs } from "bits-ui";
  import type { Snippet } from "svelte";
  import type { Option } from "./types";

  interface Props {
    label: string;
    value: T;
    /** A tab's note is a short count beside its label. */
    tabs: Option<T>[];
    children: Snippet;
    /** Controls at the far end of the row of tabs. */
    aside?: Snippet;
    /** A tab was pressed, even the one that was open already. */
    onpress?: (value: T) => void;
  }

  let { label, value = $bindable(), tabs, children, aside, onpress }: Props = $props();
  const id = $props.id();

  function choose(picked: string) {
    value = tabs.find((tab) => tab.value === picked)?.value ?? value;
  }
</script>

<Tabs.Root bind:value={() => value, choose}>
  {#snippet child({ props })}
    <div {...props} class="tabs">
      <div class="row">
        <Tabs.List aria-label={label}>
          {#each tabs as tab (tab.value)}
            <Tabs.Trigger
              value={tab.value}
              id="{id}-{tab.value}"
              onclick={() => onpress?.(tab.value)}
            >
              {#snippet child({ props })}
                <button {...props} aria-controls={id}>
                  {tab.label}
                  {#if tab.note}<span>{tab.note}</span>{/if}
                </button>
              {/snippet}
            </Tabs.Trigger>
          {/each}
        </Tabs.List>
        {@render aside?.()}
      </div>
      <div {id} class="panel" role="tabpanel" aria-labelledby="{id}-{value}">
        {@render children()}
      </div>
    </div>
  {/snippet}
</Tabs.Root>

<style>
  .tabs,
  .panel {
    display: flex;
    flex: 1;
    flex-direction: column;
    min-height: 0;
  }

  .row {
    display: flex;
    flex: none;
    flex-wrap: wrap-reverse;
    align-items: center;
    justify-content: space-between;
    padding: 0 var(--gutter, 20px);
    border-bottom: 1px solid var(--border);
    white-space: nowrap;
  }

  button {
    height: 38px;
    margin: 0 20px -1px 0;
    border-bottom: 2px solid transparent;
    color: var(--text-muted);
    font-weight: 500;
  }

  @container (width < 560px) {
    button {
      margin-right: var(--space-3);
    }

    button:last-child {
      margin-right: 0;
    }
  }

  button:hover,
  button[aria-selected="true"] {
    color: var(--text);
  }

  button[aria-selected="true"] {
    border-color: var(--accent-text);
  }

  span {
    margin-left: 2px;
    padding: 1px 5px;
    border-radius: 8px;
    background: var(--bg-hover);
    color: var(--text-muted);
    font-size: var(--text-xs);
  }
</style>
