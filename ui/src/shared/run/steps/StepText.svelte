<!-- @component What a step asks for: its Markdown, or the tool that it calls. -->
<script lang="ts">
  import type { StepKind } from "../../../api";
  import Markdown from "../../markdown/Markdown.svelte";
  import { visible } from "../../index";

  let { kind, text }: { kind: StepKind; text: string } = $props();
</script>

<div>
  {#if kind === "tool"}
    <code>{visible(text)}</code>
  {:else}
    <Markdown {text} />
  {/if}
</div>

<style>
  div {
    flex: 1;
    min-width: 0;
    line-height: 22px;
  }

  code {
    font-size: var(--text-md);
    font-weight: 500;
    overflow-wrap: anywhere;
  }
</style>
