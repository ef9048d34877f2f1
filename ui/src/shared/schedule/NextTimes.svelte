<!-- @component A rule in words, and the next times that it comes to. -->
<script lang="ts">
  import type { Outlook } from "../../api";
  import { visible } from "../visible";

  let { outlook }: { outlook: Outlook } = $props();
</script>

<div class="outlook">
  <p class="words" dir="auto">{visible(outlook.words)}</p>
  {#if outlook.terms.rule.kind === "folder"}
    <p class="muted">
      It runs once for each new or changed file, when the file is complete. The playbook is given
      the file. Files that are there already are left alone.
    </p>
  {:else if outlook.terms.rule.kind === "cron"}
    <ol aria-label="Next times">
      {#each outlook.next as { time, words } (time)}<li>
          <time datetime={time}>{words}</time>
        </li>{/each}
    </ol>
  {/if}
</div>

<style>
  .outlook {
    display: grid;
    gap: var(--space-1);
    padding: 10px var(--space-3);
    border-radius: var(--radius);
    background: var(--bg-sunken);
  }

  .words {
    font-weight: 550;
    overflow-wrap: anywhere;
  }

  ol {
    margin: 0;
    padding: 0;
    color: var(--text-soft);
    font-variant-numeric: tabular-nums;
    list-style: none;
  }
</style>
