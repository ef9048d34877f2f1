<script lang="ts">
  import BookOpen from "@lucide/svelte/icons/book-open";
  import Inbox from "@lucide/svelte/icons/inbox";
  import ListChecks from "@lucide/svelte/icons/list-checks";
  import MessageSquare from "@lucide/svelte/icons/message-square";
  import Search from "@lucide/svelte/icons/search";
  import Settings from "@lucide/svelte/icons/settings";
  import { agents } from "./shared/agents.svelte";
  import { inbox } from "./inbox/inbox.svelte";
  import { runs } from "./runs/runs.svelte";
  import { isShortcut, navigation, Tooltip, type Icon, type View } from "./shared";
  import { sharing } from "./shared/team/sharing.svelte";
  import { overlay } from "./shared/overlay.svelte";

  const places: { view: View; label: string; icon: Icon; shortcut: string }[] = [
    { view: "chat", label: "Chat", icon: MessageSquare, shortcut: "Mod+1" },
    { view: "library", label: "Playbooks", icon: BookOpen, shortcut: "Mod+2" },
    { view: "runs", label: "Runs", icon: ListChecks, shortcut: "Mod+3" },
    { view: "inbox", label: "Inbox", icon: Inbox, shortcut: "Mod+4" },
    { view: "settings", label: "Settings", icon: Settings, shortcut: "Mod+," },
  ];

  const waiting: Partial<Record<View, number>> = $derived({
    library: sharing.waiting + agents.proposals.length,
    runs: runs.waiting,
    settings: agents.toReview,
  });

  function onkeydown(event: KeyboardEvent) {
    const place = places.find(({ shortcut }) => isShortcut(event, shortcut));
    if (!place) return;
    event.preventDefault();
    navigation.go(place.view);
  }
</script>

<svelte:window {onkeydown} />

<nav aria-label="Views">
  <Tooltip text="Find anything" shortcut="Mod+K" side="right">
    {#snippet children(props)}
      <button {...props} onclick={() => (overlay.shown = "finder")}>
        <span class="glyph"><Search size={18} /></span>
        Find
      </button>
    {/snippet}
  </Tooltip>
  {#each places as place (place.view)}
    <Tooltip text={place.label} shortcut={place.shortcut} side="right">
      {#snippet children(props)}
        <button
          {...props}
          aria-current={navigation.view === place.view ? "page" : undefined}
          onclick={() => navigation.go(place.view)}
        >
          <span class="glyph">
            <place.icon size={18} />
            {#if place.view === "inbox" && inbox.count > 0}
              <span
                class="count"
                role="img"
                aria-label="{inbox.count} new or waiting in"
                data-count={inbox.count > 99 ? "99+" : inbox.count}
              ></span>
            {:else if waiting[place.view]}
              <span class="dot" role="img" aria-label="{waiting[place.view]} waiting for you in"
              ></span>
            {/if}
          </span>
          {place.label}
        </button>
      {/snippet}
    </Tooltip>
  {/each}
</nav>

<style>
  nav {
    display: flex;
    flex: none;
    flex-direction: column;
    gap: 10px;
    width: 68px;
    padding: 10px var(--space-1);
    border-right: 1px solid var(--border);
    background: var(--bg-rail);
  }

  button {
    display: grid;
    justify-items: center;
    gap: 3px;
    border-radius: var(--radius);
    color: var(--text-muted);
    font-size: 10.5px;
    font-weight: 500;
  }

  button:last-of-type {
    margin-top: auto;
  }

  .dot {
    position: absolute;
    inset: 4px 5px auto auto;
    width: 7px;
    height: 7px;
    border-radius: 50%;
    background: var(--accent);
  }

  .count {
    position: absolute;
    inset: 0 0 auto auto;
    min-width: 15px;
    padding: 0 4px;
    border-radius: 8px;
    background: var(--accent);
    color: var(--on-accent);
    font-size: 10px;
    font-weight: 600;
    line-height: 15px;
  }

  .count::after {
    content: attr(data-count);
  }

  .glyph {
    position: relative;
    display: grid;
    place-items: center;
    width: 38px;
    height: 32px;
    border-radius: 9px;
    transition: background var(--quick);
  }

  button:hover .glyph {
    background: var(--bg-selected);
  }

  button[aria-current] {
    color: var(--text);
  }

  button[aria-current] .glyph {
    background: var(--bg-raised);
    color: var(--accent-text);
    box-shadow:
      0 0 0 1px var(--border),
      var(--shadow-small);
  }
</style>
