<!-- @component What the model thought on its way to an answer, folded away. -->
<script lang="ts">
  import Disclosure from "../Disclosure.svelte";

  let { text }: { text: string } = $props();
</script>

{#if text}
  <div class="reasoning">
    <Disclosure>
      {#snippet line()}Reasoning{/snippet}
      <p>{text.trim()}</p>
    </Disclosure>
  </div>
{/if}

<style>
  .reasoning {
    margin: -4px 0;
  }

  p {
    padding: var(--space-1) 0;
    color: var(--text-muted);
    font-size: var(--text-sm);
    overflow-wrap: anywhere;
    white-space: pre-wrap;
    -webkit-user-select: text;
    user-select: text;
  }
</style>
