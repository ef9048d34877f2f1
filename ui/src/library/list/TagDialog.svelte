<!-- @component Adds one tag to many playbooks, or takes one off them. -->
<script lang="ts">
  import Plus from "@lucide/svelte/icons/plus";
  import X from "@lucide/svelte/icons/x";
  import { errorOf, type Playbook, type TagCount } from "../../api";
  import { Button, Dialog, plural, TextField } from "../../shared";
  import { setTag } from "./bulk";

  interface Props {
    playbooks: Playbook[];
    known: TagCount[];
    onclose: () => void;
  }

  let { playbooks, known, onclose }: Props = $props();

  const MOST_SUGGESTED = 12;
  const form = $props.id();
  let typed = $state("");
  let busy = $state(false);
  let failure = $state<string | null>(null);

  const tags = $derived(
    known.map(({ name }) => ({
      name,
      count: playbooks.filter(({ tags }) => tags.includes(name)).length,
    })),
  );
  const present = $derived(tags.filter(({ count }) => count > 0));
  const suggested = $derived(
    tags
      .filter((it) => it.count < playbooks.length && it.name.includes(typed.trim().toLowerCase()))
      .slice(0, MOST_SUGGESTED),
  );

  async function apply(tag: string, on: boolean) {
    if (busy) return;
    busy = true;
    try {
      await setTag(playbooks, tag, on);
      onclose();
    } catch (thrown) {
      failure = errorOf(thrown).message;
    }
    busy = false;
  }

  function onsubmit(event: SubmitEvent) {
    event.preventDefault();
    void apply(typed.trim(), true);
  }
</script>

<Dialog title="Tag {plural(playbooks.length, 'playbook')}" {onclose}>
  <form id={form} {onsubmit}>
    <TextField
      label="Tag to add"
      placeholder="For example: billing"
      error={failure}
      bind:value={typed}
      oninput={() => (failure = null)}
    />
    <div class="tags">
      {#each suggested as { name } (name)}
        <Button
          size="small"
          icon={Plus}
          aria-label="Add the tag {name}"
          onclick={() => apply(name, true)}
        >
          <bdi>{name}</bdi>
        </Button>
      {/each}
    </div>
  </form>
  {#if present.length > 0}
    <div>
      <h3>Or remove a tag</h3>
      <div class="tags">
        {#each present as { name, count } (name)}
          <Button
            size="small"
            icon={X}
            aria-label="Remove the tag {name}"
            onclick={() => apply(name, false)}
          >
            <bdi>{name}</bdi><span class="muted">{count}</span>
          </Button>
        {/each}
      </div>
    </div>
  {/if}
  {#snippet footer()}
    <Button onclick={onclose}>Cancel</Button>
    <Button variant="primary" type="submit" {form} {busy} disabled={!typed.trim()}>Add tag</Button>
  {/snippet}
</Dialog>

<style>
  h3 {
    color: var(--text-soft);
    font-size: var(--text-sm);
    font-weight: 500;
  }

  .tags {
    display: flex;
    flex-wrap: wrap;
    gap: 6px;
    margin-top: var(--space-2);
  }
</style>
