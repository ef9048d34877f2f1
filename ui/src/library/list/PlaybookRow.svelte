<script lang="ts">
  import Pin from "@lucide/svelte/icons/pin";
  import Square from "@lucide/svelte/icons/square";
  import SquareCheck from "@lucide/svelte/icons/square-check";
  import { Badge, clip, formatAgo, plural } from "../../shared";
  import RowMarks from "../sharing/RowMarks.svelte";
  import { sharing } from "../../shared/team/sharing.svelte";
  import { needsUser } from "../../shared/team/states";
  import { isSaved, type Library, type Row } from "../library.svelte";
  import { titleOf } from "./title";

  const SEPARATOR = " · ";

  let { row, library }: { row: Row; library: Library } = $props();

  const playbook = $derived(isSaved(row) ? row : null);
  const title = $derived(titleOf(row));
  const name = $derived(playbook?.callName ?? row.name);
  const namedBelow = $derived(name !== "" && name !== title);
  const on = $derived(library.selecting && library.selection.ids.has(row.id));

  const shared = $derived(sharing.shared.get(row.id));
  const trouble = $derived(
    (shared && needsUser(shared) && shared.reason) ||
      (library.seeksProblems && library.attention.problems.get(row.id)),
  );
  const line = $derived(trouble || clip(row.description, 200) || "No description");

  /** What the list is sorted by. */
  const measure = $derived.by(() => {
    const { sort, facts } = library.arrangement;
    if (!playbook || sort === "name" || library.filter.trashed) return null;
    if (sort === "changed") return formatAgo(playbook.updatedAt);
    const known = facts?.get(row.id);
    if (!known) return null;
    if (known.lastUsedAt === null) return "Never used";
    return sort === "used" ? formatAgo(known.lastUsedAt) : plural(known.uses, "use");
  });
</script>

<span class={["tick", { on, selecting: library.selecting }]}>
  {#if on}<SquareCheck size={18} />{:else}<Square size={18} />{/if}
</span>
<div class="playbook">
  <div class="top">
    <span
      class={[
        "title truncate",
        { name: !namedBelow, muted: !playbook?.enabled || playbook.withdrawn },
      ]}
      dir="auto"
    >
      {title}
    </span>
    {#if playbook?.pinned}<Pin size={12} role="img" aria-label="Pinned" />{/if}
    <span class="badges">
      {#if !playbook || playbook.hasDraft}<Badge tone="accent">Draft</Badge>{/if}
      {#if playbook && !playbook.enabled}<Badge>Off</Badge>{/if}
      {#if playbook}<RowMarks {playbook} />{/if}
    </span>
  </div>
  <div class="bottom">
    <p class="truncate" dir="auto">
      {#if namedBelow}<bdi>
          /<span class="name">{name}</span>
        </bdi>{SEPARATOR}{/if}{#if playbook?.owner && !trouble}<bdi>
          {playbook.owner}
        </bdi>{SEPARATOR}{/if}{line}
    </p>
    {#if measure}<span>{measure}</span>{/if}
  </div>
</div>

<style>
  .playbook {
    flex: 1;
    min-width: 0;
    color: var(--text-muted);
  }

  .top,
  .badges {
    display: flex;
    align-items: center;
    gap: 6px;
  }

  .title {
    font-weight: 550;
  }

  .title:not(.muted) {
    color: var(--text);
  }

  .badges {
    margin-left: auto;
  }

  .tick {
    display: grid;
    flex: none;
    align-self: stretch;
    place-items: center;
    width: 32px;
    margin: 0 calc(-1 * var(--space-2));
    color: var(--border-strong);
  }

  :global([role="option"]:hover) .tick,
  .tick.selecting {
    color: var(--text-muted);
  }

  :global([role="option"]) .tick.on {
    color: var(--accent-text);
  }

  .bottom {
    display: flex;
    gap: var(--space-2);
    font-size: var(--text-sm);
    white-space: nowrap;
  }

  p {
    flex: 1;
    /* Under its name, whichever way it runs. */
    text-align: left;
  }
</style>
