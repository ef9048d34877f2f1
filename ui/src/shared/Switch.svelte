<script lang="ts">
  import { Switch } from "bits-ui";

  interface Props {
    label: string;
    hideLabel?: boolean;
    hint?: string;
    checked: boolean;
    disabled?: boolean;
    onchange?: (checked: boolean) => void;
  }

  let { label, hideLabel, hint, checked = $bindable(), disabled, onchange }: Props = $props();
  const id = $props.id();
</script>

<div class="switch">
  <Switch.Root
    {id}
    {disabled}
    bind:checked
    onCheckedChange={onchange}
    aria-describedby={hint ? `${id}-hint` : undefined}
  >
    {#snippet child({ props })}<button {...props}><span></span></button>{/snippet}
  </Switch.Root>
  <label for={id} class={{ "visually-hidden": hideLabel }}>{label}</label>
  {#if hint}<p id="{id}-hint">{hint}</p>{/if}
</div>

<style>
  .switch {
    display: grid;
    grid-template-columns: auto 1fr;
    align-items: center;
    gap: 0 var(--space-2);
  }

  button {
    width: 28px;
    height: 16px;
    padding: 2px;
    border-radius: 8px;
    background: color-mix(in srgb, var(--text-muted) 72%, var(--bg));
    transition: background var(--quick);
  }

  button:disabled {
    opacity: 0.45;
  }

  span {
    display: block;
    width: 12px;
    height: 12px;
    border-radius: 50%;
    background: var(--on-accent);
    transition: translate var(--quick);
  }

  button[aria-checked="true"] {
    background: var(--accent);
  }

  button[aria-checked="true"] span {
    translate: 12px;
  }

  p {
    grid-column: 2;
    color: var(--text-muted);
    font-size: var(--text-sm);
  }
</style>
