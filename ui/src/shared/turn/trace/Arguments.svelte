<!-- @component A tool call's arguments, whole: nothing is cut off or out of sight. -->
<script lang="ts">
  import { argumentsOf, commandOf } from "./arguments";

  let { json, command = false }: { json: string; command?: boolean } = $props();

  const { shown, settings } = $derived(
    command ? commandOf(json) : { shown: argumentsOf(json), settings: [] },
  );
</script>

<dl>
  {#each shown as { name, text }, index (index)}
    <dt>{name ?? "details"}</dt>
    <dd>{text}</dd>
  {/each}
</dl>
{#if settings.length > 0}
  <p>
    {settings
      .map(({ name, text }) => (name === "shell" ? `In ${text}` : `Time limit: ${text} seconds`))
      .join(" · ")}
  </p>
{/if}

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

  p {
    color: var(--text-muted);
    font-size: var(--text-xs);
    overflow-wrap: anywhere;
  }

  dt {
    color: var(--text-muted);
  }

  dd {
    margin: 0;
    white-space: pre-wrap;
  }
</style>
