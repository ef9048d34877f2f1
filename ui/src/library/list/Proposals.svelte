<!-- @component Says that MCP clients have proposed something, and shows their cards. -->
<script lang="ts">
  import CardView from "../../shared/turn/CardView.svelte";
  import { Button, Dialog, Notice, plural } from "../../shared";
  import { agents } from "../../shared/agents.svelte";

  let open = $state(false);

  const cards = $derived(agents.proposals);
  const clients = $derived([...new Set(cards.map(({ client }) => client))]);

  $effect(() => {
    if (cards.length === 0) open = false;
  });
</script>

{#if cards.length > 0}
  <div class="waiting">
    <Notice tone="accent">
      {plural(cards.length, "proposed change")} from {clients.length === 1
        ? clients[0]
        : "other agents"}
      {#snippet actions()}
        <Button size="small" onclick={() => (open = true)}>Review</Button>
      {/snippet}
    </Notice>
  </div>
{/if}

{#if open}
  <Dialog
    title="Proposed by other agents"
    description="Nothing changes in your library until you save it."
    size="medium"
    onclose={() => (open = false)}
  >
    <ul>
      {#each cards as card (card.id)}
        <li>
          <p class="muted">From <bdi>{card.client}</bdi></p>
          <CardView {card} ondecided={agents.loadProposals} onedit={() => (open = false)} />
        </li>
      {/each}
    </ul>
  </Dialog>
{/if}

<style>
  .waiting {
    flex: none;
    padding: var(--space-2);
    border-top: 1px solid var(--border);
    font-size: var(--text-sm);
  }

  ul {
    display: flex;
    flex-direction: column;
    gap: var(--space-4);
    padding: 0;
    list-style: none;
  }

  p {
    margin-bottom: var(--space-1);
    font-size: var(--text-sm);
  }
</style>
