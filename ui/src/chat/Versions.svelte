<!-- @component Flips between the versions of a turn that was edited or answered again. -->
<script lang="ts">
  import ChevronLeft from "@lucide/svelte/icons/chevron-left";
  import ChevronRight from "@lucide/svelte/icons/chevron-right";
  import type { Turn } from "../api";
  import { IconButton } from "../shared";

  interface Props {
    turn: Turn;
    disabled: boolean;
    onshow: (turn: string) => unknown;
  }

  let { turn, disabled, onshow }: Props = $props();

  const place = $derived(turn.versions.indexOf(turn.id));
  const [earlier, later] = $derived([turn.versions[place - 1], turn.versions[place + 1]]);
</script>

{#if place >= 0}
  <div class="versions" role="group" aria-label="Version {place + 1} of {turn.versions.length}">
    <IconButton
      size="small"
      icon={ChevronLeft}
      label="Earlier version"
      disabled={disabled || !earlier}
      onclick={() => earlier && onshow(earlier)}
    />
    <span aria-hidden="true">{place + 1} / {turn.versions.length}</span>
    <IconButton
      size="small"
      icon={ChevronRight}
      label="Later version"
      disabled={disabled || !later}
      onclick={() => later && onshow(later)}
    />
  </div>
{/if}

<style>
  .versions {
    display: flex;
    align-items: center;
    align-self: flex-end;
    gap: 2px;
    margin: calc(-1 * var(--space-3)) 0;
    color: var(--text-muted);
    font-size: var(--text-sm);
    font-variant-numeric: tabular-nums;
  }
</style>
