<!-- @component The label, hint and error around a control. -->
<script lang="ts" module>
  export interface FieldProps {
    label: string;
    /** Keeps the label for screen readers only. */
    hideLabel?: boolean;
    hint?: string;
    error?: string | null;
    warning?: string | null;
  }
</script>

<script lang="ts">
  import type { Snippet } from "svelte";

  interface Props extends FieldProps {
    children: Snippet<[{ id: string; "aria-describedby"?: string; "aria-invalid"?: true }]>;
  }

  let { label, hideLabel = false, hint, error, warning, children }: Props = $props();

  const id = $props.id();
  const note = $derived(error || warning || hint);
</script>

<div class="field">
  <label for={id} class={{ "visually-hidden": hideLabel }}>{label}</label>
  {@render children({
    id,
    "aria-describedby": note ? `${id}-note` : undefined,
    "aria-invalid": error ? true : undefined,
  })}
  {#if note}
    <p id="{id}-note" class={{ error, warning }} role={error ? "alert" : undefined}>{note}</p>
  {/if}
</div>

<style>
  .field {
    position: relative;
    display: flex;
    flex-direction: column;
    gap: 5px;
    min-width: 0;
  }

  label {
    color: var(--text-soft);
    font-size: var(--text-sm);
    font-weight: 500;
  }

  p {
    color: var(--text-muted);
    font-size: var(--text-sm);
    overflow-wrap: anywhere;
  }

  .warning {
    color: var(--warning);
  }

  .error {
    color: var(--danger);
  }
</style>
