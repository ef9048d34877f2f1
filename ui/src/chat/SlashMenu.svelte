<!-- @component The listbox of the composer's combobox. The focus never leaves the composer. -->
<script lang="ts">
  import type { Snippet } from "svelte";
  import type { Playbook } from "../api";
  import { Kbd } from "../shared";

  interface Props {
    id: string;
    matches: Playbook[];
    index: number;
    below: boolean;
    onpick: (playbook: Playbook) => void;
    /** Shown above the matches. */
    children: Snippet;
  }

  let { id, matches, index = $bindable(), below, onpick, children }: Props = $props();

  $effect(() => {
    void matches;
    document.getElementById(`${id}-${index}`)?.scrollIntoView({ block: "nearest" });
  });
</script>

<div
  class={["menu", { below }]}
  role="presentation"
  onmousedown={(event) => event.preventDefault()}
>
  {#if matches.length > 0}
    <div class="above">{@render children()}</div>
    <div {id} class="options" role="listbox" aria-label="Playbooks">
      {#each matches as playbook, position (playbook.id)}
        <!-- The combobox holds the focus and takes the keys for its options. -->
        <!-- svelte-ignore a11y_click_events_have_key_events, a11y_interactive_supports_focus -->
        <div
          id="{id}-{position}"
          class="option"
          role="option"
          aria-selected={position === index}
          onpointermove={() => (index = position)}
          onclick={() => onpick(playbook)}
        >
          <div class="truncate">
            <span class="name">/{playbook.callName}</span>
            {#if playbook.argumentHint}<code class="muted">{playbook.argumentHint}</code>{/if}
          </div>
          <div class="description truncate" dir="auto">
            {#if playbook.owner}<bdi>{playbook.owner}</bdi> ·{/if}
            {playbook.description}
          </div>
        </div>
      {/each}
    </div>
    <div class="keys" aria-hidden="true">
      <span><Kbd shortcut="↑+↓" /> Move</span>
      <span><Kbd shortcut="Enter" /> Choose</span>
      <span><Kbd shortcut="Esc" /> Close</span>
    </div>
  {:else}
    <p class="none" role="status">No playbook has a name like that.</p>
  {/if}
</div>

<style>
  .menu {
    position: absolute;
    z-index: 10;
    inset: auto 0 calc(100% + var(--space-2));
    border-radius: var(--radius-large);
    background: var(--bg-raised);
    box-shadow: var(--shadow-large);
    animation: appear var(--quick);
    -webkit-user-select: none;
    user-select: none;
  }

  .below {
    inset: calc(100% + var(--space-2)) 0 auto;
  }

  .above:has(:global(*)) {
    padding: 6px 6px 0;
  }

  .options {
    max-height: min(312px, 45vh);
    padding: 6px;
    overflow-y: auto;
    scroll-padding: 6px;
  }

  .option {
    padding: 6px 10px;
    border-radius: var(--radius);
  }

  .option[aria-selected="true"] {
    background: var(--bg-selected);
  }

  .name {
    margin-right: var(--space-1);
    font-weight: 550;
  }

  code {
    font-size: var(--text-xs);
  }

  .description {
    color: var(--text-muted);
    font-size: var(--text-sm);
    text-align: left;
  }

  .keys {
    display: flex;
    gap: var(--space-4);
    padding: 6px var(--space-4);
    border-top: 1px solid var(--border);
    color: var(--text-muted);
    font-size: var(--text-xs);
  }

  .keys span {
    display: flex;
    align-items: center;
    gap: 6px;
  }

  .none {
    padding: var(--space-3) var(--space-4);
    color: var(--text-muted);
  }
</style>
