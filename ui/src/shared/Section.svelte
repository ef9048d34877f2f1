<!-- @component A titled group of settings. -->
<script lang="ts">
  import type { Snippet } from "svelte";

  interface Props {
    title: string;
    description?: string;
    children: Snippet;
  }

  let { title, description, children }: Props = $props();
  const id = $props.id();
</script>

<section aria-labelledby={id}>
  <div>
    <h2 {id}>{title}</h2>
    {#if description}<p class="muted">{description}</p>{/if}
  </div>
  {@render children()}
</section>

<style>
  section {
    display: flex;
    flex-direction: column;
    gap: var(--space-3);
  }

  h2 {
    font-size: var(--text-lg);
  }
</style>
