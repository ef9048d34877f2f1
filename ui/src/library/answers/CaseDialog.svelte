<!-- @component Writes an answer test into the draft, or changes one there or on this device. -->
<script lang="ts">
  import Paperclip from "@lucide/svelte/icons/paperclip";
  import { commands, errorOf, type BoardCase } from "../../api";
  import { Button, Dialog, Notice } from "../../shared";
  import { BLANK_CASE, CaseForm } from "../../shared/tests/case-form.svelte";
  import CaseFields from "../../shared/tests/CaseFields.svelte";
  import type { Editor } from "../editor.svelte";

  interface Props {
    editor: Editor;
    /** Missing for a new test. */
    row: BoardCase | undefined;
    place: number | null;
    onclose: () => void;
  }

  let { editor, onclose, ...start }: Props = $props();

  // svelte-ignore state_referenced_locally
  const { row, place } = start;
  const named = row?.case.files ?? [];
  let form = $state(new CaseForm(row?.case ?? BLANK_CASE));
  let refusal = $state<string | null>(null);
  let busy = $state(false);

  async function save() {
    busy = true;
    try {
      if (row?.kept) {
        await commands.changeKeptCase(row.kept, form.value);
      } else {
        const test = { ...form.value, files: form.files.filter((file) => named.includes(file)) };
        const picked = form.files.filter((file) => !named.includes(file));
        editor.change({ files: await commands.putCase(editor.draft, place, test, picked) });
        await editor.flush();
      }
      onclose();
    } catch (thrown) {
      refusal = errorOf(thrown).message;
    }
    busy = false;
  }

  async function attach() {
    form.files.push(...(await commands.pickPaths("files")));
  }
</script>

<Dialog
  size="medium"
  title={row ? "Edit the test" : "Add an answer test"}
  description={row?.kept
    ? "This test stays on this device."
    : "It is saved, shared and exported with the playbook. The model that answers cannot read it."}
  {onclose}
>
  <CaseFields bind:form>
    {#if !row?.kept}
      <Button size="small" icon={Paperclip} onclick={attach}>Attach a file to the request…</Button>
    {/if}
  </CaseFields>
  {#if refusal}<Notice tone="danger">{refusal}</Notice>{/if}
  {#snippet footer()}
    <Button variant="ghost" onclick={onclose}>Cancel</Button>
    <Button variant="primary" {busy} onclick={save}>{row ? "Done" : "Add the test"}</Button>
  {/snippet}
</Dialog>
