<!-- @component The private files that a playbook goes without, each of which can be added all the same. -->
<script lang="ts">
  import { commands, type DraftFile, type LeftOutFile } from "../../api";
  import { Button, Notice, watch } from "../../shared";
  import type { Editor } from "../editor.svelte";

  let { editor, onadd }: { editor: Editor; onadd: (file: DraftFile) => void } = $props();

  const WHY: Record<LeftOutFile["why"], string> = {
    "ignored-by-git": "git ignores it",
    "holds-secrets": "may hold passwords or keys",
  };

  const leftOut = watch(() => editor.id, commands.listLeftOut, { topics: ["library"] });
  const files = $derived(
    (leftOut.value ?? []).filter(({ path }) => !editor.draft.files.some((it) => it.path === path)),
  );
</script>

{#if files.length > 0}
  <div>
    <Notice>
      These files are left out. Once you add one, the agent can read it, and it is exported and
      shared with the playbook.
      <ul aria-label="Files that are left out">
        {#each files as { path, why, content } (path)}
          <li>
            <code class="truncate" dir="auto">{path}</code>
            <span class="muted">{WHY[why]}</span>
            {#if content && !editor.readOnly}
              <Button
                size="small"
                aria-label="Add {path}"
                onclick={() => onadd({ path, executable: false, content })}
              >
                Add
              </Button>
            {/if}
          </li>
        {/each}
      </ul>
    </Notice>
  </div>
{/if}

<style>
  div {
    flex: none;
    padding: var(--space-3) var(--space-5);
  }

  ul {
    max-height: 120px;
    margin-top: var(--space-1);
    padding: 0;
    overflow-y: auto;
  }

  li {
    display: flex;
    align-items: center;
    gap: var(--space-2);
    min-height: 30px;
  }

  span {
    flex: 1;
    white-space: nowrap;
  }
</style>
