<!-- @component One thing that needs attention, and its remedy. -->
<script lang="ts">
  import PowerOff from "@lucide/svelte/icons/power-off";
  import { Button, clip, IconButton, navigation, toasts } from "../../shared";
  import { importer } from "../../shared/transfer/importer.svelte";
  import { switchAll } from "../list/bulk";
  import { titleOf } from "../list/title";
  import { noteOf, type Item } from "./groups";

  interface Props {
    item: Item;
    /** Whether its playbook is the one that is open. */
    current: boolean;
    /** Whether its playbook has changed, and may be mended already. */
    outdated: boolean;
    onopen: (tab: "write" | "test") => void;
    /** The remedy is a dialog: an update to review, or two playbooks to compare. */
    onreview: () => void;
  }

  let { item, current, outdated, onopen, onreview }: Props = $props();

  const { playbook, about } = $derived(item);
  const title = $derived(titleOf(playbook));
  const note = $derived(outdated ? "Checking it again…" : clip(noteOf(item), 300));

  const [label, remedy] = $derived.by((): [string, () => void] => {
    switch (about.kind) {
      case "team-update":
        return ["Review", onreview];
      case "source-update":
        // Unsaved changes must be dealt with first, as the playbook's own page says.
        return ["Review", playbook.hasDraft ? () => onopen("write") : onreview];
      case "failing-tests":
        return ["See tests", () => onopen("test")];
      case "problems":
        return ["Open", () => onopen("write")];
      case "no-description":
        return ["Describe", () => importer.describe([playbook.name])];
      case "twin":
        return ["Compare", onreview];
      case "never-used":
        return playbook.invocation === "automatic" || playbook.invocation === "neither"
          ? ["Test it", () => onopen("test")]
          : ["Try in chat", () => navigation.compose(`/${playbook.callName} `)];
    }
  });
</script>

<div class={["item", { current }]}>
  <button class="text" title={note} onclick={() => onopen("write")}>
    <span class="name truncate" dir="auto">{title}</span>
    <span class={["note", about.kind === "problems" ? about.severity : "truncate"]} dir="auto">
      {note}
    </span>
  </button>
  <Button size="small" aria-label="{label}: {title}" onclick={remedy}>{label}</Button>
  {#if about.kind === "never-used"}
    <IconButton
      icon={PowerOff}
      size="small"
      label="Switch off {title}"
      onclick={() => toasts.attempt(() => switchAll([playbook], false))}
    />
  {/if}
</div>

<style>
  .item {
    display: flex;
    align-items: center;
    gap: var(--space-1);
    padding-right: var(--space-2);
    border-radius: 8px;
  }

  .item:hover {
    background: var(--bg-hover);
  }

  .item.current {
    background: var(--bg-selected);
  }

  .text {
    display: grid;
    flex: 1;
    min-width: 0;
    padding: 6px var(--space-2);
    border-radius: inherit;
    outline-offset: -2px;
    text-align: left;
  }

  .name {
    font-weight: 550;
  }

  .note {
    color: var(--text-muted);
    font-size: var(--text-sm);
  }

  .note:not(.truncate) {
    display: -webkit-box;
    overflow: hidden;
    overflow-wrap: anywhere;
    -webkit-box-orient: vertical;
    -webkit-line-clamp: 2;
    line-clamp: 2;
  }

  .note.error {
    color: var(--danger);
  }
</style>
