<!-- @component Tags are the user's and lie outside the pack, so they are written at once. -->
<script lang="ts">
  import Tag from "@lucide/svelte/icons/tag";
  import X from "@lucide/svelte/icons/x";
  import { commands, type Playbook, type TagCount } from "../../api";
  import { isComposing, toasts } from "../../shared";

  let { playbook, knownTags }: { playbook: Playbook; knownTags: TagCount[] } = $props();

  let typed = $state("");
  // Set ahead of the write, so that a second tag typed right after builds on the first.
  let tags = $derived(playbook.tags);

  const suggestions = $derived(
    knownTags
      .map(({ name }) => name)
      .filter((name) => !tags.includes(name) && name.toLowerCase().includes(typed.toLowerCase()))
      .slice(0, 3),
  );

  async function write(next: string[]): Promise<boolean> {
    tags = next;
    try {
      await commands.setTags(playbook.id, next);
      return true;
    } catch (thrown) {
      tags = playbook.tags;
      toasts.error(thrown);
      return false;
    }
  }

  async function add(text: string) {
    const tag = text.trim();
    typed = "";
    if (tag && !tags.includes(tag) && !(await write([...tags, tag]))) typed ||= text;
  }

  /** A tag that was typed and left is meant, unless the user is on the way to a suggestion. */
  function onfocusout(event: FocusEvent & { currentTarget: HTMLElement }) {
    const within =
      event.relatedTarget instanceof Node && event.currentTarget.contains(event.relatedTarget);
    if (!within && document.hasFocus()) void add(typed);
  }

  function onkeydown(event: KeyboardEvent) {
    if (isComposing(event)) return;
    if (event.key === "Enter" || event.key === ",") {
      event.preventDefault();
      void add(typed);
    } else if (event.key === "Backspace" && !typed && !event.repeat && tags.length > 0) {
      void write(tags.slice(0, -1));
    }
  }
</script>

<div class="tags" role="group" aria-label="Tags" {onfocusout}>
  <Tag size={13} />
  {#each tags as tag (tag)}
    <span class="tag">
      <span class="truncate" dir="auto">{tag}</span>
      <button
        aria-label="Remove the tag {tag}"
        onclick={() => write(tags.filter((other) => other !== tag))}
      >
        <X size={11} />
      </button>
    </span>
  {/each}
  <input
    bind:value={typed}
    dir="auto"
    placeholder="Add a tag"
    aria-label="Add a tag"
    autocomplete="off"
    spellcheck="false"
    {onkeydown}
  />
  {#if typed}
    {#each suggestions as name (name)}
      <button
        class="tag suggestion"
        dir="auto"
        onmousedown={(event) => event.preventDefault()}
        onclick={() => add(name)}
      >
        {name}
      </button>
    {/each}
  {/if}
</div>

<style>
  .tags {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    gap: 6px;
    margin-top: 6px;
    color: var(--text-muted);
    font-size: var(--text-sm);
  }

  .tag {
    display: flex;
    align-items: center;
    max-width: 200px;
    height: 24px;
    padding-left: var(--space-2);
    border-radius: 6px;
    background: var(--bg-hover);
    color: var(--text-soft);
    font-weight: 500;
  }

  .tag button {
    display: grid;
    flex: none;
    place-items: center;
    width: 22px;
    height: 24px;
    border-radius: inherit;
    color: var(--text-muted);
  }

  .tag button:hover {
    color: var(--text);
  }

  .suggestion {
    padding-right: var(--space-2);
    border: 1px dashed var(--border-strong);
    background: none;
  }

  input {
    width: 130px;
    height: 24px;
    padding: 0 6px;
    border-radius: 6px;
    outline: none;
    color: var(--text);
  }

  input:focus {
    box-shadow:
      0 0 0 1px var(--accent-text),
      0 0 0 4px var(--accent-soft);
  }
</style>
