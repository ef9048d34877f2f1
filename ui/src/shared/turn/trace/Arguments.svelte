<!-- @component A tool call's arguments, whole: nothing is cut off or out of sight. -->
<script lang="ts">
  import { argumentsOf } from "./arguments";

  let { json }: { json: string } = $props();
</script>

<dl>
  {#each argumentsOf(json) as { name, text }, index (index)}
    <dt>{name ?? "details"}</dt>
    <dd>{text}</dd>
  {/each}
</dl>

<style>
  dl {
    display: grid;
    grid-template-columns: fit-content(30%) minmax(0, 1fr);
    gap: var(--space-1) var(--space-3);
    margin: 0;
    font-family: var(--font-mono);
    font-size: var(--text-sm);
    font-variant-ligatures: none;
    overflow-wrap: anywhere;
    -webkit-user-select: text;
    user-select: text;
  }

  dt {
    color: var(--text-muted);
  }

  dd {
    margin: 0;
    white-space: pre-wrap;
  }
</style>
