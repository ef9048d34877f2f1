<!-- @component Shows Markdown from a model or a playbook. It runs nothing and loads nothing remote. -->
<script lang="ts">
  import type { Snippet } from "svelte";
  import { commands } from "../../api";
  import { toasts } from "../index";
  import CodeBlock from "./CodeBlock.svelte";
  import HtmlBlock from "./HtmlBlock.svelte";
  import "./markdown.css";
  import { toBlocks } from "./render";

  interface Props {
    text: string;
    /** Whether a single newline breaks the line. */
    breaks?: boolean;
    /** Leaves formulas and diagrams as text, for a review: once drawn, they can hide words. */
    undrawn?: boolean;
    /** Gives a `data:` URL for one of the playbook's own pictures. */
    picture?: (target: string) => Promise<string | null>;
    /** Stands beside Copy on each block of code, which it is given. */
    codeAction?: Snippet<[string]>;
  }

  let { text, breaks = false, undrawn = false, picture, codeAction }: Props = $props();

  const blocks = $derived(toBlocks(text, { breaks, undrawn }));

  /** Links go to the user's browser; the window itself never navigates. */
  function openLink(event: MouseEvent) {
    const link = event.target instanceof Element ? event.target.closest("a") : null;
    const url = link?.getAttribute("href");
    if (!url || event.button > 1) return;
    event.preventDefault();
    void toasts.attempt(() => commands.openUrl(url));
  }
</script>

<div class="markdown" role="presentation" onclick={openLink} onauxclick={openLink}>
  {#each blocks as block, index (index)}
    {#if block.kind === "code"}
      <CodeBlock code={block.code} language={block.language} action={codeAction} />
    {:else}
      <HtmlBlock html={block.html} {picture} {codeAction} />
    {/if}
  {/each}
</div>
