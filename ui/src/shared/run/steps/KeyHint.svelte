<!-- @component The key that presses a button, inside that button. -->
<script lang="ts">
  let { key }: { key: string } = $props();
</script>

<kbd aria-hidden="true">{key.replace("Shift+", "⇧")}</kbd>

<style>
  kbd {
    min-width: 16px;
    margin: 0 -4px 0 2px;
    padding: 0 2px;
    border: 1px solid color-mix(in srgb, currentColor 30%, transparent);
    border-radius: var(--radius-small);
    font: 500 10px / 14px var(--font);
    text-align: center;
  }
</style>
