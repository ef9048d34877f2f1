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
  // Half a playbook has no rivals yet, and the check would only say what is missing.
  const isWhole = $derived(
    editor.name !== "" && Boolean(editor.draft.description.trim() || editor.draft.body.trim()),
  );
</script>

{#if (changed || always) && isWhole && !editor.trashed}
  <Rivals inset proposal={{ kind: "draft", draft: editor.draft }} />
{/if}
