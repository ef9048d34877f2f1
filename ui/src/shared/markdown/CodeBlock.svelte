<script lang="ts">
  import type { Snippet } from "svelte";
  import CopyButton from "./CopyButton.svelte";
  import { highlight } from "./highlighter.svelte";
  import { sanitise } from "./render";

  interface Props {
    code: string;
    language: string;
    /** More beside Copy. */
    tools?: Snippet;
    /** What can be done with the code, which it is given. */
    action?: Snippet<[string]>;
    /** Takes the code's place. */
    instead?: Snippet;
    /** Follows the code. */
    children?: Snippet;
  }

  let { code, language, tools, action, instead, children }: Props = $props();

  // As in HtmlBlock: code that came out the same is not coloured again, and keeps its selection.
  const settledCode = $derived(code);
  const settledLanguage = $derived(language);

  function fill(element: HTMLElement) {
    const html = highlight(settledCode, settledLanguage);
    element.replaceChildren(html === null ? settledCode : sanitise(html));
  }
</script>

<div class="code-block" dir="ltr">
  <div class="head">
    <span class="truncate">{language || "text"}</span>
    {@render tools?.()}
    <CopyButton text={code} label="Copy code" />
    {@render action?.(code)}
  </div>
  {#if instead}
    {@render instead()}
  {:else}
    <!-- Long lines scroll, so the keyboard must be able to reach them. -->
    <!-- svelte-ignore a11y_no_noninteractive_tabindex -->
    <pre tabindex="0"><code {@attach fill}></code></pre>
  {/if}
  {@render children?.()}
</div>

<style>
  .code-block {
    margin-block: 0.85em;
    border: 1px solid var(--border);
    border-radius: 9px;
    background: var(--bg-sunken);
  }

  .head {
    display: flex;
    align-items: center;
    padding: var(--space-1) var(--space-1) 0 var(--space-3);
    color: var(--text-muted);
    font-size: var(--text-xs);
    -webkit-user-select: none;
    user-select: none;
  }

  .head > span {
    flex: 1;
  }

  pre {
    padding: 2px var(--space-3) var(--space-3);
    overflow-x: auto;
    border-radius: 0 0 9px 9px;
    line-height: 1.6;
    tab-size: 4;
  }

  code :global {
    :is(.hljs-comment, .hljs-quote, .hljs-meta) {
      color: var(--text-muted);
    }

    :is(.hljs-keyword, .hljs-name, .hljs-selector-tag, .hljs-section, .hljs-attr) {
      color: var(--accent-text);
    }

    :is(.hljs-string, .hljs-regexp, .hljs-addition) {
      color: var(--success);
    }

    :is(.hljs-number, .hljs-literal, .hljs-built_in, .hljs-type, .hljs-symbol, .hljs-bullet) {
      color: var(--warning);
    }

    :is(.hljs-variable, .hljs-template-variable, .hljs-deletion) {
      color: var(--danger);
    }

    :is(.hljs-title, .hljs-strong) {
      font-weight: 600;
    }
  }
</style>
