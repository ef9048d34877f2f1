<!-- @component The files and pages that a turn read. -->
<script lang="ts">
  import FileText from "@lucide/svelte/icons/file-text";
  import Globe from "@lucide/svelte/icons/globe";
  import { commands } from "../../../api";
  import { Button, toasts } from "../../index";

  let { sources }: { sources: string[] } = $props();

  const FEW = 5;
  let all = $state(false);
</script>

{#if sources.length > 0}
  <div class="sources">
    <p>Sources</p>
    <ul aria-label="Sources">
      {#each all ? sources : sources.slice(0, FEW) as source (source)}
        <li>
          {#if /^https?:\/\//.test(source)}
            <Globe size={13} />
            <button type="button" onclick={() => toasts.attempt(() => commands.openUrl(source))}>
              {source}
            </button>
          {:else}
            <FileText size={13} /><bdi>{source}</bdi>
          {/if}
        </li>
      {/each}
    </ul>
    {#if !all && sources.length > FEW}
      <Button size="small" variant="ghost" onclick={() => (all = true)}>
        Show all {sources.length}
      </Button>
    {/if}
  </div>
{/if}

<style>
  .sources {
    color: var(--text-muted);
    font-size: var(--text-sm);
  }

  p {
    font-weight: 550;
  }

  ul {
    padding: 0;
  }

  li {
    display: flex;
    align-items: center;
    gap: 6px;
    min-height: 24px;
    overflow-wrap: anywhere;
  }

  button {
    color: var(--accent-text);
    text-align: start;
  }

  button:hover {
    text-decoration: underline;
  }
</style>
