<!-- @component A Mermaid diagram. Its text shows until it is drawn, and with the cause if it cannot be. -->
<script lang="ts">
  import { Button } from "../index";
  import CodeBlock from "./CodeBlock.svelte";
  import { drawingOf, type Outcome } from "./drawings";

  let { source }: { source: string } = $props();

  /** A wide diagram shrinks to this share of its size, and then scrolls. */
  const SMALLEST = 0.7;

  const settled = $derived(source);
  let outcome = $state.raw<Outcome>();
  let asText = $state(false);
  const drawing = $derived(outcome?.drawing);

  $effect.pre(() => {
    const asked = drawingOf(settled);
    let wanted = true;
    if (asked.outcome) outcome = asked.outcome;
    else void asked.drawn.then((drawn) => wanted && (outcome = drawn));
    return () => (wanted = false);
  });
</script>

{#snippet tools()}
  {#if drawing}
    <Button variant="ghost" size="small" onclick={() => (asText = !asText)}>
      {asText ? "Show diagram" : "Show text"}
    </Button>
  {/if}
{/snippet}

{#snippet instead()}
  {#if drawing}
    <!-- It may scroll, so the keyboard must be able to reach it. -->
    <!-- svelte-ignore a11y_no_noninteractive_tabindex -->
    <figure tabindex="0">
      <img
        src={drawing.url}
        alt="Diagram: {drawing.words}"
        draggable="false"
        style:min-width="{drawing.width * SMALLEST}px"
      />
    </figure>
  {/if}
{/snippet}

<CodeBlock
  code={source}
  language="mermaid"
  {tools}
  instead={drawing && !asText ? instead : undefined}
>
  {#if outcome?.cause}
    <div class="cause">This diagram could not be drawn. {outcome.cause}</div>
  {/if}
</CodeBlock>

<style>
  figure {
    margin: var(--space-1) 0 0;
    padding: var(--space-3);
    overflow-x: auto;
    border-radius: 0 0 8px 8px;
    background: var(--bg);
  }

  img {
    display: block;
    max-width: 100%;
    margin-inline: auto;
  }

  .cause {
    padding: var(--space-2) var(--space-3);
    border-radius: 0 0 8px 8px;
    background: var(--warning-soft);
    font-size: var(--text-md);
    overflow-wrap: anywhere;
  }
</style>
