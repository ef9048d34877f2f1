<!-- @component "Add and run", for each public playbook with the name that was typed. -->
<script lang="ts">
  import Globe from "@lucide/svelte/icons/globe";
  import type { Listed } from "../../api";
  import { Button, Kbd, Notice } from "../index";
  import { byline } from "./byline";
  import type { Offers } from "./offers.svelte";

  let { offers, onview }: { offers: Offers; onview?: (offer: Listed) => void } = $props();
</script>

{#if offers.list.length > 0}
  <div class="offers" role="group" aria-label="Your team's playbooks with this name">
    <div class="caption">
      <p role="status">Shared by your team, and not added yet</p>
      <Kbd shortcut="Mod+Enter" />
    </div>
    {#each offers.list as offer, index (offer.id)}
      <div class="offer" role="group" aria-label="{offer.name} by {offer.owner}">
        <Globe size={16} color="var(--accent-text)" />
        <div class="words">
          <p class="truncate"><b>/{offer.name}</b> <small>{byline(offer)}</small></p>
          <p class="truncate"><small dir="auto">{offer.description}</small></p>
        </div>
        {#if onview}
          <Button size="small" variant="ghost" onclick={() => onview(offer)}>View</Button>
        {/if}
        <Button
          size="small"
          variant={index === 0 ? "primary" : "secondary"}
          busy={offers.adding === offer.id}
          onclick={() => offers.addAndRun(offer)}
        >
          Add and run
        </Button>
      </div>
    {/each}
  </div>
{:else if offers.failure}
  <Notice>Your team's playbooks could not be searched. {offers.failure}</Notice>
{/if}

<style>
  .offers {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: var(--space-2);
    padding: 10px var(--space-3);
    border: 1px solid var(--border-strong);
    border-radius: var(--radius-large);
    background: var(--bg-raised);
    animation: appear var(--quick);
  }

  .caption {
    justify-content: space-between;
  }

  .caption,
  .offer {
    display: flex;
    align-items: center;
    gap: var(--space-2);
  }

  .words {
    flex: 1;
    min-width: 0;
    padding-left: 2px;
  }

  b {
    margin-right: var(--space-1);
    font-weight: 550;
  }

  .caption,
  small {
    color: var(--text-muted);
    font-size: var(--text-sm);
  }
</style>
