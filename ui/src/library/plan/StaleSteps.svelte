<!-- @component Says when the steps have fallen behind the instructions, and offers the remedies. -->
<script lang="ts">
  import { onDestroy } from "svelte";
  import { commands, type Draft, type DraftFile, type PlanForm, type PlanSource } from "../../api";
  import { Button, Notice, toasts, watch, type Toast } from "../../shared";
  import type { Editor } from "../editor.svelte";
  import { planFileOf, putPlanFile, textOf, withText } from "./file.svelte";
  import UpdateDialog from "./UpdateDialog.svelte";

  interface Props {
    editor: Editor;
    shown: boolean;
    /** The notice has gone, and something else should take the focus. */
    ondone: () => void;
  }

  let { editor, shown, ondone }: Props = $props();

  const file = $derived(planFileOf(editor.draft));
  const applies = $derived(file !== undefined && !editor.readOnly);
  const stale = watch(() => (applies ? editor.draft : null), commands.staleSteps, { delay: 500 });

  let isOpen = true;
  let offer = $state.raw<{ file: DraftFile | undefined; source: PlanSource; listed: PlanForm }>();
  /** The draft as an update left it, for as long as that can be undone. */
  let updated = $state.raw<{ draft: Draft; toast: Toast }>();
  const message = $derived(applies ? stale.value : null);

  async function review() {
    const before = file;
    const source = await commands.readPlanForm(await textOf(before));
    offer = { file: before, source, listed: await commands.draftChecklist(editor.draft) };
  }

  async function update(form: PlanForm) {
    if (!offer) return;
    const { file: before, source } = offer;
    const { text } = await commands.writePlanForm(source.text, form);
    offer = undefined;
    if (file !== before) throw new Error("The steps were changed in the meantime. Try again.");
    if (text === source.text) return confirm();
    putPlanFile(editor, withText(before, text));
    const { draft } = editor;
    const toast = toasts.show("Updated the steps", {
      undo() {
        updated = undefined;
        putPlanFile(editor, before);
      },
    });
    updated = { draft, toast };
    // What still differs was kept on purpose.
    await accept(draft);
    ondone();
  }

  async function accept(draft: Draft) {
    await commands.acceptSteps(draft);
    await stale.load();
    // The list of problems has the same warning.
    if (isOpen) editor.change({});
  }

  async function confirm() {
    await accept(editor.draft);
    ondone();
  }

  // An undo would overwrite any later change to the file.
  $effect(() => {
    if (updated && planFileOf(updated.draft) !== file) void toasts.dismiss(updated.toast);
  });
  onDestroy(() => {
    isOpen = false;
    if (updated) void toasts.dismiss(updated.toast);
  });
</script>

{#if shown && message}
  <div class="stale">
    <Notice tone="warning">
      {message}
      <div class="remedies">
        <Button size="small" onclick={() => toasts.attempt(review)}>Update the steps</Button>
        <Button size="small" onclick={() => toasts.attempt(confirm)}>The steps are right</Button>
      </div>
    </Notice>
  </div>
{/if}
{#if offer}
  <UpdateDialog
    form={offer.source.form}
    listed={offer.listed}
    onupdate={(form) => toasts.attempt(() => update(form))}
    onclose={() => (offer = undefined)}
  />
{/if}

<style>
  .stale {
    flex: none;
    padding: var(--space-2) var(--gutter);
  }

  .remedies {
    display: flex;
    flex-wrap: wrap;
    gap: 6px;
    margin-top: 6px;
  }
</style>
