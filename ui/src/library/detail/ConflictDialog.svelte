<script lang="ts">
  import { Button, Dialog, DiffView } from "../../shared";
  import { announce, discard } from "../actions";
  import type { Conflict, Editor } from "../editor.svelte";
  import type { Library } from "../library.svelte";

  let { library, editor, conflict }: { library: Library; editor: Editor; conflict: Conflict } =
    $props();

  const close = () => (editor.conflict = null);
</script>

<Dialog
  title="The same lines were changed elsewhere"
  description="Lines marked − are what is saved now; lines marked + are yours. If you keep yours, the other text stays in the history."
  size="medium"
  onclose={close}
>
  <DiffView files={conflict.diff} />
  {#snippet footer()}
    <Button variant="ghost" onclick={close}>Keep editing</Button>
    <Button onclick={() => discard(library, editor)}>Discard mine</Button>
    <Button variant="primary" onclick={async () => announce(await editor.keepMine(conflict))}>
      Keep mine
    </Button>
  {/snippet}
</Dialog>
