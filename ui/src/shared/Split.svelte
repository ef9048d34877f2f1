<!-- @component A resizable list pane beside a detail pane. A narrow window shows one of the two. -->
<script lang="ts">
  import { untrack, type Snippet } from "svelte";
  import { layout } from "./layout";

  interface Props {
    /** The key under which the width is remembered. */
    name: string;
    /** Which pane a narrow window shows. */
    showDetail: boolean;
    initialWidth?: number;
    list: Snippet;
    detail: Snippet;
  }

  let { name, showDetail, initialWidth = 300, list, detail }: Props = $props();

  const MIN = 220;
  const MAX = 480;
  const STEPS: Record<string, number> = { ArrowLeft: -16, ArrowRight: 16 };

  const key = $derived(`split:${name}`);
  let width = $state(untrack(() => Number(localStorage.getItem(key)) || initialWidth));
  let pane: HTMLElement;

  function resize(to: number) {
    width = Math.round(Math.min(MAX, Math.max(MIN, to)));
    localStorage.setItem(key, String(width));
  }
</script>

<div class={["split", { narrow: layout.narrow }]}>
  <div bind:this={pane} class="list" style:--width="{width}px" hidden={layout.narrow && showDetail}>
    {@render list()}
  </div>
  <!-- A separator that takes the focus is ARIA's window splitter, which these rules do not know. -->
  <!-- svelte-ignore a11y_no_noninteractive_tabindex, a11y_no_noninteractive_element_interactions -->
  <div
    class="handle"
    role="separator"
    tabindex="0"
    hidden={layout.narrow}
    aria-label="Resize the list"
    aria-orientation="vertical"
    aria-valuemin={MIN}
    aria-valuemax={MAX}
    aria-valuenow={width}
    ondblclick={() => resize(initialWidth)}
    onkeydown={(event) => resize(width + (STEPS[event.key] ?? 0))}
    onpointerdown={(event) => {
      event.preventDefault();
      event.currentTarget.setPointerCapture(event.pointerId);
    }}
    onpointermove={(event) => {
      if (!event.currentTarget.hasPointerCapture(event.pointerId)) return;
      resize(event.clientX - pane.getBoundingClientRect().left);
    }}
  ></div>
  <div class="detail" hidden={layout.narrow && !showDetail}>{@render detail()}</div>
</div>

<style>
  .split {
    display: flex;
    flex: 1;
    min-width: 0;
    min-height: 0;
  }

  .list,
  .detail {
    position: relative;
    display: flex;
    flex-direction: column;
    min-width: 0;
  }

  .list {
    width: min(var(--width), 40%);
    background: var(--bg-pane);
  }

  .detail,
  .narrow .list {
    flex: 1;
  }

  .handle {
    position: relative;
    z-index: 1;
    width: 1px;
    outline: none;
    background: var(--border);
    cursor: col-resize;
  }

  .handle::after {
    content: "";
    position: absolute;
    inset: 0 -4px 0 -2px;
  }

  .handle:hover,
  .handle:focus-visible {
    background: var(--accent-text);
    box-shadow: 1px 0 var(--accent-text);
  }
</style>
