<!-- @component What a tool can do. -->
<script lang="ts">
  import type { Effect } from "../api";
  import Badge from "./Badge.svelte";
  import type { Tone } from "./types";

  let { effect }: { effect: Effect } = $props();

  const EFFECTS: Record<Effect, { label: string; tone: Tone }> = {
    read: { label: "Reads", tone: "neutral" },
    write: { label: "Makes changes", tone: "warning" },
    destructive: { label: "Can delete or overwrite", tone: "danger" },
  };
</script>

<Badge tone={EFFECTS[effect].tone}>{EFFECTS[effect].label}</Badge>
