<!-- @component What a save, an add or an update would take from other playbooks. Silent if nothing. -->
<script lang="ts">
  import { commands, type Proposal } from "../../api";
  import { Button, Notice, plural, watch } from "../index";

  interface Props {
    proposal: Proposal;
    /** Keeps its distance from the edges of a pane. */
    inset?: boolean;
  }

  let { proposal, inset = false }: Props = $props();

  const rivals = watch(() => proposal, commands.findRivals, {
    delay: 500,
    topics: ["library"],
  });
  const names = new Intl.ListFormat("en");
  let open = $state(false);

  const losses = $derived(rivals.value?.losses ?? []);
  const duplicates = $derived(rivals.value?.duplicates ?? []);
  const taken = $derived(losses.reduce((sum, { requests }) => sum + requests.length, 0));

  function some(playbooks: { name: string }[]): string {
    const first = playbooks.slice(0, 3).map(({ name }) => name);
    const others = playbooks.length - first.length;
    return names.format(others > 0 ? [...first, plural(others, "other")] : first);
  }
</script>

{#snippet toggle()}
  <Button size="small" variant="ghost" aria-expanded={open} onclick={() => (open = !open)}>
    {open ? "Hide" : "Show"}
  </Button>
{/snippet}

{#if rivals.failure}
  <div class={["rivals", { inset }]}>
    <Notice>This was not checked against your other playbooks. {rivals.failure.message}</Notice>
  </div>
{:else if taken > 0 || duplicates.length > 0}
  <div class={["rivals", { inset }]}>
    <Notice tone={taken > 0 ? "warning" : "neutral"} actions={taken > 0 ? toggle : undefined}>
      {#if taken > 0}This would be chosen instead of {some(losses)} for {plural(
          taken,
          "test request",
        )}.{/if}
      {#if duplicates.length > 0}
        {taken > 0 ? "It" : "This"} is nearly the same as {some(duplicates)}.
      {/if}
      {#if open && taken > 0}
        <!-- A region that scrolls must be reachable by keyboard. -->
        <!-- svelte-ignore a11y_no_noninteractive_tabindex -->
        <ul tabindex="0" aria-label="Test requests meant for other playbooks">
          {#each losses as { playbook, name, requests } (playbook)}
            {#each requests as request, index (index)}
              <li>
                <span class="truncate" dir="auto" title={request}>“{request}”</span>
                <span class="owner">{name}</span>
              </li>
            {/each}
          {/each}
        </ul>
        {#if rivals.value?.unchecked}
          <p class="owner">
            The test requests of {plural(rivals.value.unchecked, "less similar playbook")} were not checked.
          </p>
        {/if}
      {/if}
    </Notice>
  </div>
{/if}

<style>
  .rivals {
    flex: none;
    animation: appear 200ms;
  }

  .inset {
    padding: var(--space-2) var(--space-3);
  }

  ul {
    max-height: 110px;
    margin-top: var(--space-1);
    padding: 0;
    overflow-y: auto;
  }

  li {
    display: flex;
    align-items: baseline;
    gap: var(--space-2);
    padding: 1px 0;
  }

  .owner {
    flex: none;
    color: var(--text-soft);
    font-size: var(--text-sm);
  }
</style>
