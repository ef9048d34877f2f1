<script lang="ts">
  import Sparkles from "@lucide/svelte/icons/sparkles";
  import type { ToImprove } from "../../api";
  import { Button } from "../../shared";
  import type { Editor } from "../editor.svelte";
  import ImproveDialog from "./ImproveDialog.svelte";

  let { editor, part }: { editor: Editor; part: ToImprove } = $props();

  let open = $state(false);
</script>

{#if !editor.readOnly}
  <Button size="small" icon={Sparkles} onclick={() => (open = true)}>
    {part === "description" ? "Improve the description…" : "Improve…"}
  </Button>
{/if}
{#if open}<ImproveDialog {editor} {part} onclose={() => (open = false)} />{/if}
