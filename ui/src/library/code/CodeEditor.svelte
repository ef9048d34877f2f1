<script lang="ts">
  import { onMount } from "svelte";
  import type { CodeView } from "./codemirror";
  import type { Mark } from "./marks";

  interface Props {
    label: string;
    text: string;
    onchange?: (text: string) => void;
    /** Markdown is set as prose; anything else as code, with line numbers. */
    markdown?: boolean;
    placeholder?: string;
    readOnly?: boolean;
    marks?: Mark[];
  }

  let {
    label,
    text,
    onchange,
    markdown = false,
    placeholder = "",
    readOnly = false,
    marks = [],
  }: Props = $props();

  let parent = $state<HTMLElement>();
  let view = $state.raw<CodeView>();
  const loading = import("./codemirror");

  onMount(() => {
    void loading.then(({ CodeView }) => {
      if (!parent) return;
      const options = { text, label, placeholder, markdown };
      view = new CodeView(parent, { ...options, onchange: (typed) => onchange?.(typed) });
    });
    return () => view?.destroy();
  });

  $effect(() => view?.setText(text));
  $effect(() => view?.setReadOnly(readOnly));
  $effect(() => view?.setMarks(marks));

  export async function focus(line: number | null = null): Promise<void> {
    await loading;
    view?.focus(line);
  }
</script>

<div bind:this={parent} class={{ markdown }}></div>

<style>
  div {
    --inset: var(--space-3);
    flex: 1 1 0;
    min-width: 0;
    min-height: 0;
    font: var(--text-sm) / 1.7 var(--font-mono);
    font-variant-ligatures: none;
    cursor: text;
  }

  .markdown {
    --inset: var(--gutter, var(--space-5));
    font: var(--text-lg) / 1.65 var(--font);
    font-variant-ligatures: no-contextual;
  }
</style>
