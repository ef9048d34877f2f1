<!-- @component Which of the saved models answers in a conversation. -->
<script lang="ts">
  import Check from "@lucide/svelte/icons/check";
  import ChevronDown from "@lucide/svelte/icons/chevron-down";
  import Cpu from "@lucide/svelte/icons/cpu";
  import Plus from "@lucide/svelte/icons/plus";
  import type { ModelSettings } from "../api";
  import { Menu, navigation, type MenuItem } from "../shared";
  import { modelName, sameModel, serverName } from "../shared/models/choice";
  import { download } from "../shared/models/download.svelte";
  import type { Thread } from "../shared/turn/thread.svelte";

  let { thread, settings }: { thread: Thread; settings: ModelSettings } = $props();

  const current = $derived(thread.model ?? settings.choice);
  const name = $derived(
    current ? modelName(current, settings.builtIn) : (download.summary ?? "No model"),
  );
  const items: MenuItem[] = $derived([
    ...settings.saved.map((model) => ({
      label: `${modelName(model, settings.builtIn)} · ${serverName(model, settings.presets)}`,
      icon: current && sameModel(model, current) ? Check : Cpu,
      onselect: () => thread.choose(model),
    })),
    ...(settings.saved.length > 0 ? (["separator"] as const) : []),
    { label: "Add a model…", icon: Plus, onselect: () => navigation.openSettings("model") },
  ]);
</script>

<Menu label="Model for this conversation" {items}>
  {#snippet trigger(props)}
    <button {...props} type="button" class="model" aria-label="Model: {name}">
      <span class="truncate">{name}</span><ChevronDown size={13} />
    </button>
  {/snippet}
</Menu>

<style>
  button {
    display: flex;
    align-items: center;
    gap: var(--space-1);
    max-width: 40%;
    height: 26px;
    padding: 0 7px;
    border-radius: 6px;
    color: var(--text-muted);
    font-size: var(--text-sm);
    transition: background var(--quick);
  }

  button:hover {
    background: var(--bg-selected);
    color: var(--text);
  }
</style>
