<script lang="ts">
  import CircleAlert from "@lucide/svelte/icons/circle-alert";
  import TriangleAlert from "@lucide/svelte/icons/triangle-alert";
  import type { Problem } from "../../api";

  let { problems, onselect }: { problems: Problem[]; onselect: (problem: Problem) => void } =
    $props();

  function placeOf({ field, path, line, bodyLine }: Problem): string {
    const at = (place: string, line: number | null) => (line ? `${place}, line ${line}` : place);
    return {
      name: "Title and name",
      description: "Description",
      frontmatter: at("Options", line),
      body: at("Text", bodyLine),
      file: at(path, line),
    }[field];
  }
</script>

<ul aria-label="Problems">
  {#each problems as problem (problem)}
    <li>
      <button onclick={() => onselect(problem)}>
        {#if problem.severity === "error"}
          <CircleAlert size={14} color="var(--danger)" role="img" aria-label="Error" />
        {:else}
          <TriangleAlert size={14} color="var(--warning)" role="img" aria-label="Warning" />
        {/if}
        <span class="message" dir="auto">{problem.message}</span>
        <span class="place truncate muted" dir="auto">{placeOf(problem)}</span>
      </button>
    </li>
  {/each}
</ul>

<style>
  ul {
    flex: none;
    max-height: 22vh;
    padding: var(--space-1) var(--space-3);
    overflow-y: auto;
    border-top: 1px solid var(--border);
    background: var(--bg-pane);
    list-style: none;
  }

  button {
    display: flex;
    align-items: center;
    gap: var(--space-2);
    width: 100%;
    padding: var(--space-1) var(--space-3);
    border-radius: 5px;
    font-size: var(--text-sm);
    text-align: start;
  }

  button:hover {
    background: var(--bg-hover);
  }

  .message {
    flex: 1;
    overflow-wrap: anywhere;
  }

  .place {
    max-width: 35%;
  }
</style>
