<!-- @component Takes the field's place once something is chosen. -->
<script lang="ts">
  import ArrowLeft from "@lucide/svelte/icons/arrow-left";
  import type { Snippet } from "svelte";
  import { oneLine } from "../shared/finder/rows";
  import { Button } from "../shared";

  interface Props {
    title: string;
    detail: string;
    onback: () => void;
    children?: Snippet;
  }

  let { title, detail, onback, children }: Props = $props();
</script>

<header>
  <Button
    size="small"
    icon={ArrowLeft}
    aria-label="Back"
    title="Back (Backspace)"
    onclick={onback}
  />
  <h1 class="truncate" dir="auto">{oneLine(title)}</h1>
  <p class="truncate muted" dir="auto">{oneLine(detail)}</p>
  {@render children?.()}
</header>

<style>
  header {
    display: flex;
    flex: none;
    align-items: center;
    gap: 10px;
    height: 56px;
    padding: 0 var(--space-4);
    border-bottom: 1px solid var(--border);
  }

  h1 {
    font-size: var(--text-xl);
    font-weight: 550;
  }

  p {
    flex: 1;
    padding-top: 2px;
    text-align: left;
  }
</style>
