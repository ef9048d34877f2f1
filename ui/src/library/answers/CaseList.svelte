<!-- @component A playbook's answer tests, and what can be done with each. -->
<script lang="ts">
  import FolderInput from "@lucide/svelte/icons/folder-input";
  import Pencil from "@lucide/svelte/icons/pencil";
  import Play from "@lucide/svelte/icons/play";
  import Trash2 from "@lucide/svelte/icons/trash-2";
  import { commands, type BoardCase, type TestBoard } from "../../api";
  import { deleteWithUndo, Rows, toasts, type MenuItem } from "../../shared";
  import type { Editor } from "../editor.svelte";
  import CaseRow from "./CaseRow.svelte";

  interface Props {
    editor: Editor;
    board: TestBoard;
    /** The board is of an earlier draft, so its places may be wrong. */
    stale: boolean;
    /** Missing while no run can start. */
    onrun: ((id: string) => void) | undefined;
    onedit: (place: number) => void;
  }

  let { editor, board, stale, onrun, onedit }: Props = $props();

  async function remove({ kept }: BoardCase, place: number) {
    if (kept)
      return deleteWithUndo({ kind: "kept-case", id: kept }, "Removed the test", () => null);
    const before = editor.draft.files;
    const after = await commands.removeCase(editor.draft, place);
    editor.change({ files: after });
    const undo = () => {
      if (editor.draft.files !== after)
        throw new Error("The files have changed since. Find the test in History.");
      editor.change({ files: before });
    };
    toasts.show("Removed the test", { undo });
  }

  async function move(kept: string) {
    if (editor.dirty)
      throw new Error("Moving a test saves a new version. Save or discard your changes first.");
    const held = await commands.moveIntoPack(kept);
    toasts.show(
      `Moved the test into the playbook${held ? ". Review it before your team gets it" : ""}`,
    );
  }

  function itemsOf(row: BoardCase, place: number): MenuItem[] {
    const { kept, id } = row;
    const disabled = stale || (editor.readOnly && !kept);
    const moving = (kept === null ? [] : [kept]).map((it) => ({
      label: "Move into the playbook",
      icon: FolderInput,
      disabled: editor.readOnly,
      onselect: () => toasts.attempt(() => move(it)),
    }));
    return [
      { label: "Run only this", icon: Play, disabled: !onrun, onselect: () => onrun?.(String(id)) },
      { label: "Edit…", icon: Pencil, disabled, onselect: () => onedit(place) },
      ...moving,
      {
        label: "Remove",
        icon: Trash2,
        danger: true,
        disabled,
        onselect: () => toasts.attempt(() => remove(row, place)),
      },
    ];
  }
</script>

<div class="cases">
  {#if board.sides.length > 1}
    <div class="heads muted">
      {#each board.sides as side, index (index)}<span class="truncate" title={side}>
          {side}
        </span>{/each}
    </div>
  {/if}
  <Rows>
    {#each board.cases as row, place (place)}
      <CaseRow {row} sides={board.sides} items={itemsOf(row, place)} />
    {/each}
  </Rows>
</div>

<style>
  .cases {
    --outcome-width: 104px;
  }

  .heads {
    display: flex;
    justify-content: flex-end;
    gap: var(--space-2);
    padding: 0 39px var(--space-1) 0;
    font-size: var(--text-sm);
  }

  span {
    width: var(--outcome-width);
  }
</style>
