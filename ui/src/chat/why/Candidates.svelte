<!-- @component A turn's ranking, with what matched in each playbook. -->
<script lang="ts">
  import type { Considered, Reasons, UsedPlaybook } from "../../api";
  import { Badge, Button, Rows } from "../../shared";
  import Group from "../../shared/Group.svelte";

  let { reasons, used }: { reasons: Reasons; used: UsedPlaybook[] } = $props();

  const FIRST = 5;
  const WORDS = 6;
  let all = $state(false);

  const { candidates } = $derived(reasons);
  const isUsed = (id: string) => used.some(({ playbook }) => playbook === id);
  const unranked = $derived(
    used.filter((one) => !candidates.some(({ playbook }) => playbook === one.playbook)),
  );
  const first = $derived(Math.max(FIRST, reasons.listing === "shortlist" ? reasons.listed : 0));
  const shown = $derived(
    candidates.filter(({ playbook }, index) => all || index < first || isUsed(playbook)),
  );
  const best = $derived(Math.max(Number.EPSILON, ...candidates.map(({ score }) => score ?? 0)));

  function matched({ words, byExample, similarity }: Considered): string {
    const quoted = words.slice(0, WORDS).map((word) => `“${word}”`);
    return [
      byExample && "Like a request that you corrected",
      quoted.length > 0 ? quoted.join(" ") : !byExample && "No word in common",
      similarity !== null && `${Math.max(0, Math.round(similarity * 100))}% alike in meaning`,
    ]
      .filter(Boolean)
      .join(" · ");
  }
</script>

<Group
  title="What matched"
  note="Best match first, as search found them at the time by {reasons.byMeaning
    ? 'words and meaning'
    : 'words'}."
>
  {#snippet aside()}
    {#if all || shown.length < candidates.length}
      <Button size="small" variant="ghost" onclick={() => (all = !all)}>
        {all ? "Show fewer" : `Show all ${candidates.length}`}
      </Button>
    {/if}
  {/snippet}
  <Rows>
    {#each shown as candidate (candidate.playbook)}
      <li>
        <span class="place">{candidate.place}</span>
        <div class="words">
          <p class="name truncate">{candidate.name}</p>
          <p class="matched truncate" dir="auto">{matched(candidate)}</p>
        </div>
        {#if isUsed(candidate.playbook)}
          <Badge tone="accent">Used</Badge>
        {:else if reasons.listing === "shortlist" && candidate.listed}
          <Badge>Shown to the model</Badge>
        {:else if reasons.listing === "ranked" && !candidate.listed}
          <Badge>Not shown</Badge>
        {/if}
        <span class="strength" aria-hidden="true">
          <span style:width="{Math.max(4, ((candidate.score ?? 0) / best) * 100)}%"></span>
        </span>
      </li>
    {/each}
    {#each unranked as { revision, name } (revision)}
      <li>
        <span class="place" aria-hidden="true">–</span>
        <div class="words">
          <p class="name truncate">{name}</p>
          <p class="matched">Not among the matches</p>
        </div>
        <Badge tone="accent">Used</Badge>
        <span class="strength"></span>
      </li>
    {/each}
    {#if candidates.length + unranked.length === 0}
      <li class="muted">No playbook matched this request.</li>
    {/if}
  </Rows>
</Group>

<style>
  li {
    display: flex;
    align-items: center;
    gap: var(--space-3);
    padding: 7px var(--space-3);
  }

  li + li {
    border-top: 1px solid var(--border);
  }

  .place,
  .matched {
    color: var(--text-muted);
    font-size: var(--text-sm);
  }

  .place {
    width: 16px;
    font-variant-numeric: tabular-nums;
    text-align: center;
  }

  .words {
    flex: 1;
    min-width: 0;
  }

  .name {
    font-weight: 500;
  }

  .strength {
    display: flex;
    flex: none;
    width: 64px;
    height: 4px;
    border-radius: 2px;
    background: var(--bg-selected);
  }

  .strength span {
    border-radius: inherit;
    background: var(--accent);
  }
</style>
