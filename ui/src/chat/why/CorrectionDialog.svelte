<!-- @component Asks which playbook a turn should have used, and answers it again. -->
<script lang="ts">
  import { commands, errorOf, type Considered, type Turn } from "../../api";
  import { Button, Dialog, Notice, plural, SearchField, VirtualList, watch } from "../../shared";

  interface Props {
    turn: Turn;
    later: number;
    candidates: Considered[];
    oncorrect: (playbook: string | null) => Promise<void>;
    onclose: () => void;
  }

  let { turn, later, candidates, oncorrect, onclose }: Props = $props();

  const NONE = { id: "none", callName: "No playbook", description: "Answer without one." };

  let query = $state("");
  let picked = $state<string | null>(null);
  let busy = $state(false);
  let refusal = $state<string | null>(null);
  let list = $state<VirtualList<typeof NONE>>();

  const found = watch(
    () => query,
    (query) => commands.listPlaybooks({ query, tag: null, trashed: false }),
  );
  const choices = $derived.by(() => {
    const { playbooks } = turn;
    const others = (found.value ?? []).filter(
      ({ id, enabled, withdrawn, invocation }) =>
        enabled &&
        !withdrawn &&
        invocation !== "neither" &&
        !(playbooks.length === 1 && playbooks[0]?.playbook === id),
    );
    if (query.trim()) return others;
    const places = new Map(candidates.map(({ playbook, place }) => [playbook, place]));
    const placeOf = ({ id }: { id: string }) => places.get(id) ?? Number.MAX_SAFE_INTEGER;
    const ranked = others.toSorted((a, b) => placeOf(a) - placeOf(b));
    return playbooks.length > 0 ? [NONE, ...ranked] : ranked;
  });
  const chosen = $derived(
    choices.find(({ id }) => id === picked) ?? (query.trim() ? choices[0] : undefined),
  );

  async function correct() {
    if (busy) return;
    busy = true;
    try {
      // Enter may come before the matches for what was typed.
      if (found.stale) await found.load();
      if (!chosen) return;
      await oncorrect(chosen === NONE ? null : chosen.id);
      onclose();
    } catch (thrown) {
      refusal = errorOf(thrown).message;
    } finally {
      busy = false;
    }
  }

  function onkeydown(event: KeyboardEvent) {
    if (event.key === "Enter") void correct();
    else if (event.key === "ArrowDown" || event.key === "ArrowUp") list?.navigate(event);
  }
</script>

<Dialog
  title="Which playbook should it use?"
  description="Your request is answered again with the one that you choose. Your correction stays on this device."
  {onclose}
>
  <SearchField label="Find a playbook" bind:value={query} {onkeydown} />
  <div class="choices">
    {#if choices.length > 0}
      <VirtualList
        bind:this={list}
        label="Playbooks to use"
        items={choices}
        key={({ id }) => id}
        rowHeight={48}
        current={chosen?.id ?? null}
        onselect={({ id }) => (picked = id)}
        {onkeydown}
      >
        {#snippet row({ callName, description })}
          <div class="choice">
            <p class="name truncate">{callName}</p>
            <p class="description truncate" dir="auto">{description}</p>
          </div>
        {/snippet}
      </VirtualList>
    {:else if found.value}
      <p class="nothing muted" role="status">
        {query.trim() ? "No playbook matches." : "There is no playbook to use."}
      </p>
    {/if}
  </div>
  {#if refusal ?? found.failure}
    <Notice tone="danger">{refusal ?? found.failure?.message}</Notice>
  {:else if later > 0}
    <Notice>
      This answer and the {plural(later, "later request")} stay as an earlier version.
    </Notice>
  {/if}
  {#snippet footer()}
    <Button onclick={onclose}>Cancel</Button>
    <Button variant="primary" disabled={!chosen} {busy} onclick={correct}>Answer again</Button>
  {/snippet}
</Dialog>

<style>
  .choices {
    display: flex;
    flex-direction: column;
    height: 250px;
    min-height: 100px;
    padding: 6px 0;
    border: 1px solid var(--border);
    border-radius: 9px;
  }

  .choice {
    flex: 1;
    min-width: 0;
  }

  .name {
    font-weight: 500;
  }

  .description {
    color: var(--text-muted);
    font-size: var(--text-sm);
  }

  .nothing {
    margin: auto;
  }
</style>
