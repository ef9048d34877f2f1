<!-- @component One public playbook, to read before adding it. Key it by the entry's id. -->
<script lang="ts">
  import ArrowLeft from "@lucide/svelte/icons/arrow-left";
  import CloudOff from "@lucide/svelte/icons/cloud-off";
  import Link from "@lucide/svelte/icons/link";
  import MessageSquare from "@lucide/svelte/icons/message-square";
  import Plus from "@lucide/svelte/icons/plus";
  import { onMount } from "svelte";
  import { commands, errorOf, type Listed, type PublicPack } from "../../../api";
  import Rivals from "../../../shared/playbook/Rivals.svelte";
  import { takesShortcuts } from "../../shortcuts";
  import {
    Button,
    EmptyState,
    FailureState,
    IconButton,
    isShortcut,
    Kbd,
    layout,
  } from "../../../shared";
  import { navigation, toasts, visible } from "../../../shared";
  import { sharing } from "../../../shared/team/sharing.svelte";
  import { byline } from "../../../shared/team/byline";
  import SuggestDialog from "../review/SuggestDialog.svelte";
  import PackPreview from "./PackPreview.svelte";

  interface Props {
    entry: Listed;
    /** Its id in the library, once it is added. */
    added: string | undefined;
    onback: () => void;
  }

  let { entry, added: addedAs, onback }: Props = $props();

  /** A link can lead to a playbook that the user owns or co-owns. */
  const isOwn = $derived(sharing.shared.get(entry.id)?.state === "synced");
  const added = $derived(isOwn ? entry.id : addedAs);

  /** A row that the arrow keys only pass over is not fetched. */
  const DWELL_MS = 100;

  let pack = $state.raw<PublicPack | null>(null);
  let failure = $state<string | null>(null);
  let adding = $state(false);
  let suggesting = $state(false);
  let section: HTMLElement;

  onMount(() => {
    const timer = setTimeout(load, DWELL_MS);
    return () => clearTimeout(timer);
  });

  export function focus(): void {
    (section.querySelector<HTMLElement>("[aria-label=Preview]") ?? section).focus();
  }

  async function load() {
    failure = null;
    try {
      pack = await commands.previewPublic(entry.id);
    } catch (thrown) {
      failure = errorOf(thrown).message;
    }
  }

  async function add() {
    if (!pack || adding || added) return;
    adding = true;
    try {
      const { id, callName } = await commands.addPublic(entry.id, pack.release);
      await sharing.load();
      toasts.show(`Added. Run it with /${callName}`, { undo: () => commands.removeAdded(id) });
    } catch (thrown) {
      toasts.error(thrown);
      if (errorOf(thrown).code === "changed") await load();
    }
    adding = false;
  }

  async function useInChat(id: string) {
    const { playbook } = await commands.openPlaybook(id);
    if (playbook) navigation.compose(`/${playbook.callName} `);
  }

  function onkeydown(event: KeyboardEvent) {
    if (!takesShortcuts(event) || !isShortcut(event, "Mod+Enter")) return;
    event.preventDefault();
    void add();
  }
</script>

<svelte:window {onkeydown} />

<section bind:this={section} class="detail" tabindex="-1" aria-label="Shared playbook">
  <div class="bar">
    {#if layout.narrow}
      <IconButton icon={ArrowLeft} label="Back to the list" shortcut="Escape" onclick={onback} />
    {/if}
    <span class="byline truncate">
      By {byline(entry)}{pack?.credits.length
        ? ` · With suggestions from ${pack.credits.join(", ")}`
        : ""}
    </span>
    {#if !isOwn}
      <Button variant="ghost" onclick={() => (suggesting = true)}>Suggest a change…</Button>
    {/if}
    <IconButton icon={Link} label="Copy link" onclick={() => sharing.copyLink(entry.id)} />
  </div>
  <div class="heading">
    <h2 class="truncate" dir="auto"><span aria-hidden="true">/</span>{pack?.name ?? entry.name}</h2>
    <p dir="auto">{visible(pack?.description ?? entry.description)}</p>
  </div>

  {#if failure}
    <FailureState icon={CloudOff} title="Its files did not load" text={failure} onretry={load} />
  {:else if pack}
    <PackPreview {pack} />
    {const text = $derived(pack.files[0]?.text)}
    {#if text && !added}
      <Rivals inset proposal={{ kind: "text", name: pack.name, text }} />
    {/if}
  {:else}
    <EmptyState loading title="Loading its files" />
  {/if}

  <div class="footer">
    {#if added}
      {const id = $derived(added)}
      <span class="state truncate" role="status">
        {isOwn ? "One of your own playbooks" : "Added to your playbooks"}
      </span>
      <Button onclick={() => navigation.openPlaybook(id)}>Open</Button>
      <Button icon={MessageSquare} onclick={() => useInChat(id)}>Use in chat</Button>
    {:else}
      <span class="state truncate" title={pack?.offline}>
        {pack?.offline
          ? "You are offline. These files may be out of date"
          : "Add it to let the agent use it"}
      </span>
      <Kbd shortcut="Mod+Enter" />
      <Button variant="primary" icon={Plus} disabled={!pack} busy={adding} onclick={add}>
        Add
      </Button>
    {/if}
  </div>
</section>

{#if suggesting}<SuggestDialog id={entry.id} onclose={() => (suggesting = false)} />{/if}

<style>
  .detail {
    --gutter: max(var(--space-5), (100cqw - 820px) / 2);
    display: flex;
    flex: 1;
    flex-direction: column;
    min-height: 0;
    outline: none;
    container-type: inline-size;
  }

  .byline,
  .state {
    flex: 1;
    padding-left: var(--space-2);
    color: var(--text-muted);
    font-size: var(--text-sm);
  }

  .heading {
    flex: none;
    padding: var(--space-3) var(--gutter);
  }

  h2 {
    font-size: var(--text-title);
    font-weight: 650;
    letter-spacing: -0.02em;
    line-height: 1.3;
  }

  h2 span {
    margin-right: 3px;
    color: var(--text-muted);
    font-weight: 400;
  }

  /* The whole of a long one is in SKILL.md, under Files. */
  p {
    display: -webkit-box;
    margin-top: 10px;
    overflow: hidden;
    color: var(--text-soft);
    font-size: var(--text-lg);
    overflow-wrap: anywhere;
    -webkit-box-orient: vertical;
    -webkit-line-clamp: 4;
    line-clamp: 4;
  }

  .footer {
    display: flex;
    flex: none;
    align-items: center;
    gap: var(--space-2);
    height: var(--bar-height);
    padding: 0 var(--space-3) 0 var(--space-4);
    border-top: 1px solid var(--border);
  }
</style>
