<!-- @component One setting: its value in force, the layer that it came from, and the way back. -->
<script lang="ts">
  import Lock from "@lucide/svelte/icons/lock";
  import RotateCcw from "@lucide/svelte/icons/rotate-ccw";
  import type { Snippet } from "svelte";
  import type { IgnoredValue, InForce } from "../../api";
  import { Badge, IconButton, visible } from "../../shared";
  import { LAYERS } from "./words";

  interface Props {
    label: string;
    field: InForce<unknown>;
    /** Stands in for the control while the user has no say. */
    text: string | null;
    ignored: IgnoredValue[];
    onreset: () => void;
    children: Snippet;
  }

  let { label, field, text, ignored, onreset, children }: Props = $props();
</script>

<li aria-label={label}>
  <span class="label">{label}</span>
  <div class="value">
    {#if field.locked === null}
      {@render children()}
    {:else}
      <p class={["fixed", { muted: !text }]} title={field.locked}>
        <span dir="auto">{visible(text || "None")}</span>
        <Lock size={12} color="var(--text-muted)" role="img" aria-label={field.locked} />
      </p>
    {/if}
    {#each ignored as { layer, text, reason } (`${layer} ${text}`)}
      <p class="ignored">
        Not used (set by {LAYERS[layer].phrase}): <code>{visible(text)}</code><br />{reason}
      </p>
    {/each}
  </div>
  <div class="source">
    <Badge tone={field.layer === "author" ? "neutral" : "accent"}>
      {LAYERS[field.layer].label}
    </Badge>
    {#if field.yours}
      <IconButton icon={RotateCcw} size="small" label="Reset {label}" onclick={onreset} />
    {/if}
  </div>
</li>

<style>
  li {
    --line: 30px;
    display: grid;
    grid-template-columns: minmax(84px, 120px) minmax(0, 1fr) 128px;
    gap: var(--space-3);
    align-items: start;
    padding: 6px 0;
    border-bottom: 1px solid var(--border);
  }

  .label,
  .source,
  .value {
    min-height: var(--line);
  }

  .label,
  .source {
    display: flex;
    align-items: center;
    gap: var(--space-1);
  }

  .label {
    color: var(--text-soft);
    font-weight: 500;
    overflow-wrap: anywhere;
  }

  .value {
    display: grid;
    gap: var(--space-1);
    align-content: center;
    overflow-wrap: anywhere;
  }

  .fixed {
    display: flex;
    gap: var(--space-2);
    align-items: center;
    justify-content: space-between;
    padding: 5px 10px 5px 0;
  }

  .ignored {
    color: var(--warning);
    font-size: var(--text-sm);
  }
</style>
