<!-- @component The rivals of the playbook in the editor, once it has been changed or on request. -->
<script lang="ts">
  import type { Editor } from "../editor.svelte";
  import Rivals from "../../shared/playbook/Rivals.svelte";

  let { editor, always }: { editor: Editor; always: boolean } = $props();

  // It stays after a save, which a quick hand makes before the answer has come.
  let changed = $state(false);
  $effect(() => {
    if (editor.dirty) changed = true;
  });
</script>

{#if (changed || always) && !editor.trashed}
  <Rivals inset proposal={{ kind: "draft", draft: editor.draft }} />
{/if}
