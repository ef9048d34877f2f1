<script lang="ts">
  interface Props {
    label: string;
    checked: boolean;
    disabled?: boolean;
    onchange: (checked: boolean) => void;
  }

  let { label, checked, disabled = false, onchange }: Props = $props();
</script>

<label class={{ muted: disabled }}>
  <input
    type="checkbox"
    {checked}
    {disabled}
    onchange={(event) => onchange(event.currentTarget.checked)}
  />
  <span>{label}</span>
</label>

<style>
  label {
    display: flex;
    align-items: center;
    gap: var(--space-2);
    min-height: 24px;
    overflow-wrap: anywhere;
  }

  input {
    display: grid;
    flex: none;
    place-content: center;
    width: 16px;
    height: 16px;
    margin: 0;
    border: 1px solid var(--text-muted);
    border-radius: 4px;
    appearance: none;
  }

  input:disabled {
    opacity: 0.45;
  }

  input:checked {
    border-color: var(--accent);
    background: var(--accent);
  }

  input:checked::before {
    content: "";
    width: 4px;
    height: 8px;
    border: solid var(--on-accent);
    border-width: 0 2px 2px 0;
    box-sizing: content-box;
    rotate: 45deg;
    translate: 0 -1px;
  }
</style>
