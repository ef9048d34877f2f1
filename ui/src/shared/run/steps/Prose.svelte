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

<Markdown undrawn {text} {picture} {codeAction} />
