<!-- @component The library's one "are you sure": a purge really erases, so it has no undo. -->
<script lang="ts">
  import { Button, Dialog, plural, toasts } from "../shared";
  import { purge } from "./actions";
  import type { Library } from "./library.svelte";

  let { library, ids }: { library: Library; ids: string[] } = $props();

  const close = () => (library.purging = null);

  /** The playbooks leave the list at once. Clearing the disk and the backup takes longer, and nothing waits for it. */
  function erase() {
    void toasts.attempt(() => purge(library, ids));
    close();
  }
</script>

<Dialog
  title="Erase {plural(ids.length, 'playbook')} for good?"
  description="All files and earlier versions are erased from the library. Files in a linked folder stay. This cannot be undone."
  onclose={close}
>
  {#snippet footer()}
    <Button onclick={close}>Cancel</Button>
    <Button variant="danger" onclick={erase}>Erase</Button>
  {/snippet}
</Dialog>
