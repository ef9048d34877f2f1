<!-- @component A piece of a runbook, with its own pictures, and every word of it in sight. -->
<script lang="ts">
  import type { Snippet } from "svelte";
  import { commands } from "../../../api";
  import Markdown from "../../markdown/Markdown.svelte";

  interface Props {
    text: string;
    revision: string;
    codeAction?: Snippet<[string]>;
  }

  let { text, revision, codeAction }: Props = $props();

  const picture = (target: string) => commands.playbookPicture(revision, target);
</script>

<div><Markdown undrawn {text} {picture} {codeAction} /></div>

<style>
  /* The end of a long command matters as much as its start. */
  div :global(.code-block pre) {
    overflow-wrap: anywhere;
    white-space: pre-wrap;
  }
</style>
