<!-- @component What a conversation shows before its first turn. -->
<script lang="ts">
  import BookOpen from "@lucide/svelte/icons/book-open";
  import { commands } from "../api";
  import logo from "../../../icons/icon.svg";
  import { Button, Kbd, navigation, watch } from "../shared";

  let { onpick }: { onpick: (name: string) => void } = $props();

  const named = watch(() => "", commands.completeName, { topics: ["library"] });
  const playbooks = $derived(named.value?.slice(0, 6) ?? null);
</script>

<div class="opening">
  {#if playbooks}
    <div class="content">
      <img src={logo} alt="" width="56" height="56" />
      <h2>What needs doing?</h2>
      {#if playbooks.length > 0}
        <p>
          Ask in your own words, and the agent follows the playbook that fits. Or type
          <Kbd shortcut="/" /> to choose one yourself.
        </p>
        <div class="cards">
          {#each playbooks as playbook (playbook.id)}
            <button type="button" onclick={() => onpick(playbook.callName)}>
              <span class="name">
                <BookOpen size={14} /><span class="truncate" dir="auto">
                  {playbook.title ?? playbook.callName}
                </span>
              </span>
              <span class="description" dir="auto">{playbook.description}</span>
            </button>
          {/each}
        </div>
      {:else}
        <p>
          A playbook tells the agent how to do a job, such as answering a refund request. Write your
          first one, or just ask a question below.
        </p>
        <Button icon={BookOpen} onclick={() => navigation.createPlaybook()}>
          Write a playbook
        </Button>
      {/if}
    </div>
  {/if}
</div>

<style>
  .opening {
    display: flex;
    flex: 1;
    min-height: 0;
    overflow-y: auto;
  }

  .content {
    display: flex;
    flex-direction: column;
    align-items: center;
    width: min(100%, 640px);
    margin: auto;
    padding: var(--space-4) var(--space-5) var(--space-5);
    animation: appear 200ms;
  }

  h2 {
    margin: var(--space-2) 0 var(--space-1);
    font-size: var(--text-title);
    letter-spacing: -0.02em;
  }

  p {
    max-width: 340px;
    margin-bottom: var(--space-5);
    color: var(--text-muted);
    text-align: center;
  }

  .cards {
    display: flex;
    flex-wrap: wrap;
    justify-content: center;
    gap: var(--space-2);
    width: 100%;
  }

  button {
    display: flex;
    flex-direction: column;
    align-items: stretch;
    gap: 3px;
    width: calc(50% - var(--space-1));
    padding: var(--space-3) 14px;
    border: 1px solid var(--border);
    border-radius: 10px;
    text-align: start;
    transition:
      background var(--quick),
      border-color var(--quick);
  }

  button:hover {
    border-color: var(--border-strong);
    background: var(--bg-hover);
  }

  @media (max-height: 680px) {
    button:nth-child(n + 5) {
      display: none;
    }
  }

  .name {
    display: flex;
    align-items: center;
    gap: 7px;
    font-weight: 550;
  }

  .name :global(svg) {
    color: var(--accent-text);
  }

  .description {
    display: -webkit-box;
    overflow: hidden;
    color: var(--text-muted);
    font-size: var(--text-sm);
    -webkit-box-orient: vertical;
    -webkit-line-clamp: 2;
    line-clamp: 2;
  }
</style>
