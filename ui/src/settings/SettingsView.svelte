<!-- @component All settings on one page, with an index beside it. -->
<script lang="ts">
  import type { Component } from "svelte";
  import AboutSection from "./about/AboutSection.svelte";
  import { agents } from "../shared/agents.svelte";
  import AgentsSection from "./other-agents/AgentsSection.svelte";
  import { navigation, type SettingsPart } from "../shared";
  import SharingSection from "./sharing/SharingSection.svelte";
  import LibrarySettings from "./library/LibrarySettings.svelte";
  import AgentSettings from "./agent/AgentSettings.svelte";
  import AppearanceSection from "./AppearanceSection.svelte";
  import DevicesSection from "./devices/DevicesSection.svelte";
  import DesktopSection from "./DesktopSection.svelte";
  import ModelPart from "./ModelPart.svelte";
  import SearchSection from "./SearchSection.svelte";

  const PARTS: { part: SettingsPart; label: string; Content: Component }[] = [
    { part: "model", label: "Model", Content: ModelPart },
    { part: "search", label: "Search", Content: SearchSection },
    { part: "tools", label: "Tools and limits", Content: AgentSettings },
    { part: "agents", label: "Other agents", Content: AgentsSection },
    { part: "sharing", label: "Sharing", Content: SharingSection },
    { part: "devices", label: "Your devices", Content: DevicesSection },
    { part: "appearance", label: "Appearance", Content: AppearanceSection },
    { part: "desktop", label: "Desktop", Content: DesktopSection },
    { part: "library", label: "Folders and backup", Content: LibrarySettings },
    { part: "about", label: "About", Content: AboutSection },
  ];

  let scroller: HTMLElement;
  let page: HTMLElement;
  let current = $state<SettingsPart>("model");
  /** Where the page came to rest for a part that was chosen. The last ones cannot reach its top. */
  let chosenAt: number | null = null;

  const frameOf = (part: SettingsPart) => page.querySelector<HTMLElement>(`[data-part=${part}]`);

  function show(part: SettingsPart) {
    frameOf(part)?.scrollIntoView();
    current = part;
    chosenAt = scroller.scrollTop;
  }

  function onscroll() {
    if (scroller.scrollTop === chosenAt) return;
    const line = scroller.scrollTop + scroller.clientHeight / 4;
    current =
      PARTS.findLast(({ part }) => (frameOf(part)?.offsetTop ?? 0) <= line)?.part ?? "model";
    chosenAt = null;
  }

  $effect(() => {
    const part = navigation.settingsToShow;
    if (part === null) return;
    navigation.settingsToShow = null;
    // The parts above are still loading on a first visit, and push this one down.
    const keepInView = new ResizeObserver(() => show(part));
    keepInView.observe(page);
    setTimeout(() => keepInView.disconnect(), 1000);
    frameOf(part)?.querySelector<HTMLElement>("input, button")?.focus();
  });
</script>

<header class="bar"><h1>Settings</h1></header>
<div class="body">
  <nav aria-label="Parts of Settings">
    {#each PARTS as { part, label } (part)}
      <button aria-current={current === part || undefined} onclick={() => show(part)}>
        {label}
        {#if part === "agents" && agents.toReview > 0}
          <span role="img" aria-label="{agents.toReview} waiting for you"></span>
        {/if}
      </button>
    {/each}
  </nav>
  <div bind:this={scroller} class="scroller" {onscroll}>
    <div bind:this={page} class="page">
      {#each PARTS as { part, Content } (part)}
        <div class="part" data-part={part}><Content /></div>
      {/each}
    </div>
  </div>
</div>

<style>
  .bar {
    border-bottom: 1px solid var(--border);
  }

  .body {
    display: flex;
    flex: 1;
    min-height: 0;
  }

  nav {
    display: flex;
    flex: none;
    flex-direction: column;
    gap: 2px;
    width: clamp(164px, 18%, 200px);
    padding: var(--space-3) var(--space-2);
    overflow-y: auto;
    border-right: 1px solid var(--border);
    background: var(--bg-pane);
  }

  button {
    display: flex;
    flex: none;
    align-items: center;
    justify-content: space-between;
    height: var(--control-height);
    padding: 0 10px;
    border-radius: var(--radius);
    color: var(--text-soft);
    white-space: nowrap;
  }

  button:hover {
    background: var(--bg-hover);
  }

  button[aria-current] {
    background: var(--bg-selected);
    color: var(--text);
    font-weight: 500;
  }

  span {
    width: 7px;
    height: 7px;
    border-radius: 50%;
    background: var(--accent);
  }

  .scroller {
    position: relative;
    flex: 1;
    overflow-y: auto;
  }

  .page,
  .part {
    display: flex;
    flex-direction: column;
    gap: 40px;
    scroll-margin-top: var(--space-6);
  }

  .page {
    max-width: 688px;
    margin: 0 auto;
    padding: var(--space-6) var(--space-5) 56px;
  }
</style>
