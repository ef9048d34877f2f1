<!-- @component The lines that look like credentials in what is about to be sent. -->
<script lang="ts">
  import type { Secret } from "../../../api";
  import { Notice, visible } from "../../../shared";

  let { secrets }: { secrets: Secret[] } = $props();

  const MOST_SHOWN = 20;
</script>

{#if secrets.length > 0}
  <Notice tone="danger">
    <p class="title">
      {secrets.length === 1 ? "This line looks" : "These lines look"} like a password or key
    </p>
    <ul aria-label="Possible passwords">
      {#each secrets.slice(0, MOST_SHOWN) as secret (secret)}
        <li>
          <small>{secret.path}, line {secret.line}: {secret.kind}</small>
          <code>{visible(secret.text)}</code>
        </li>
      {/each}
    </ul>
    {#if secrets.length > MOST_SHOWN}<p>And {secrets.length - MOST_SHOWN} more.</p>{/if}
  </Notice>
{/if}

<style>
  .title {
    font-weight: 550;
  }

  ul {
    padding: 0 var(--space-1) var(--space-1) 0;
    list-style: none;
  }

  li {
    display: grid;
    gap: 2px;
    margin-top: 6px;
  }

  small {
    color: var(--text-soft);
    font-size: var(--text-sm);
  }

  code {
    padding: var(--space-1) var(--space-2);
    border-radius: 5px;
    background: var(--bg);
    white-space: pre-wrap;
  }
</style>
