<script lang="ts">
  import Columns2 from "@lucide/svelte/icons/columns-2";
  import type { Editor } from "../editor.svelte";
  import { Button } from "../../shared";
  import CompareDialog from "./CompareDialog.svelte";

  let { editor, revisions }: { editor: Editor; revisions: boolean } = $props();

  /** Null while the dialog is closed. */
  let request = $state<string | null>(null);

  export function open(text: string): void {
    request = text;
  }
</script>

<Button size="small" icon={Columns2} onclick={() => open("")}>Compare…</Button>
{#if request !== null}
  <CompareDialog
    {editor}
    {request}
    mode={revisions ? "revisions" : "without"}
    onclose={() => (request = null)}
  />
{/if}
