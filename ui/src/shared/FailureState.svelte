<!-- @component Fills a pane whose content failed to load. -->
<script lang="ts">
  import CircleAlert from "@lucide/svelte/icons/circle-alert";
  import type { Snippet } from "svelte";
  import Button from "./Button.svelte";
  import EmptyState from "./EmptyState.svelte";
  import type { Icon } from "./types";

  interface Props {
    title: string;
    text: string;
    icon?: Icon;
    onretry?: () => unknown;
    /** Buttons in place of Try again, where that would not help. */
    children?: Snippet;
  }

  let { title, text, icon = CircleAlert, onretry, children }: Props = $props();
</script>

{#snippet retry()}<Button onclick={() => onretry?.()}>Try again</Button>{/snippet}

<EmptyState failure {icon} {title} {text} children={children ?? (onretry && retry)} />
