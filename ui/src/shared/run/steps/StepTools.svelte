<!-- @component What can be added to a step: as buttons for the one in hand, and as a menu for any. -->
<script lang="ts">
  import ImagePlus from "@lucide/svelte/icons/image-plus";
  import MessageCircle from "@lucide/svelte/icons/message-circle";
  import Paperclip from "@lucide/svelte/icons/paperclip";
  import StickyNote from "@lucide/svelte/icons/sticky-note";
  import { Button, isShortcut, Menu } from "../../index";
  import { models } from "../../models/models.svelte";
  import type { RunActions } from "../actions.svelte";
  import KeyHint from "./KeyHint.svelte";

  interface Props {
    actions: RunActions;
    index: number;
    as: "menu" | "buttons";
    takes?: (event: KeyboardEvent) => boolean;
  }

  let { actions, index, as, takes }: Props = $props();

  const write = (kind: "note" | "question") => () => (actions.writing = { index, kind });
  const tools = $derived([
    { label: "Add a note", icon: StickyNote, key: "Shift+N", onselect: write("note") },
    { label: "Attach a file…", icon: Paperclip, key: "U", onselect: () => actions.attach(index) },
    {
      label: "Paste a screenshot",
      icon: ImagePlus,
      key: "Mod+V",
      onselect: () => actions.paste(index),
    },
    ...(models.name === null
      ? []
      : [{ label: "Ask the agent", icon: MessageCircle, key: "Q", onselect: write("question") }]),
  ]);
  // A menu gives the focus back to its button as it closes, and would take it from the field.
  const items = $derived(
    tools.map((tool) => ({
      ...tool,
      onselect: () => void setTimeout(() => void tool.onselect(), 50),
    })),
  );

  function onkeydown(event: KeyboardEvent) {
    const tool = tools.find(({ key }) => isShortcut(event, key));
    if (!tool || !takes?.(event)) return;
    event.preventDefault();
    void tool.onselect();
  }
</script>

<svelte:window {onkeydown} />

{#if as === "menu"}
  <Menu size="small" label="Add to step {index + 1}" {items} />
{:else}
  <div>
    {#each tools as { label, icon, key, onselect } (key)}
      <Button variant="ghost" size="small" {icon} onclick={onselect}>
        {label}{#if takes && key !== "Mod+V"}<KeyHint {key} />{/if}
      </Button>
    {/each}
  </div>
{/if}

<style>
  div {
    display: flex;
    flex-wrap: wrap;
    gap: 2px var(--space-2);
    margin-left: -6px;
  }
</style>
