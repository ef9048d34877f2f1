/** What can be done to playbooks, from the list, the detail or the keyboard, each with its undo. */
import { commands, type Draft, type DraftFile, type Saved } from "../api";
import { plural, toasts } from "../shared";
import { sharing } from "../shared/team/sharing.svelte";
import { freePath, isBlank } from "./drafts";
import type { Editor } from "./editor.svelte";
import { Batch, isAdded, isSaved, type Library, type Row } from "./library.svelte";
import { titleOf } from "./list/title";
import { only, successor } from "./selection";

/** Enough to hide the round trips, and few enough for Cancel to answer soon. */
const CALLS_AT_ONCE = 50;

function rowsOf(library: Library, ids: Iterable<string>): Row[] {
  const wanted = new Set(ids);
  const open = library.editor?.playbook;
  const rows = library.rows.filter((row) => wanted.delete(row.id));
  const unlisted = [...wanted].flatMap((id) => (open?.id === id ? open : (library.find(id) ?? [])));
  return [...rows, ...unlisted];
}

function describe(rows: readonly Row[]): string {
  const [first] = rows;
  return first && rows.length === 1 ? titleOf(first) : plural(rows.length, "playbook");
}

/** Does `work` for every row until the user cancels, and returns the rows for which it worked. */
async function forEach(
  library: Library,
  rows: readonly Row[],
  work: (row: Row) => Promise<unknown>,
): Promise<Row[]> {
  const batch = new Batch(rows.length);
  library.batch = batch;
  const done: Row[] = [];
  const attempt = (row: Row) =>
    work(row).then(
      () => done.push(row),
      (thrown: unknown) => toasts.error(thrown),
    );
  while (batch.done < rows.length && !batch.cancelled) {
    const group = rows.slice(batch.done, batch.done + CALLS_AT_ONCE);
    await Promise.all(group.map(attempt));
    batch.done += group.length;
  }
  if (library.batch === batch) library.batch = null;
  return done;
}

/** Moves the selection off rows that are about to leave the list. */
async function stepOff(library: Library, ids: readonly string[]): Promise<void> {
  if (!ids.some((id) => library.selection.ids.has(id))) return;
  await library.select(only(successor(ids, library.order)));
  library.detailShown = false;
}

function dispose(row: Row): Promise<unknown> {
  if (isAdded(row)) return commands.removeAdded(row.id);
  return isSaved(row) ? commands.trashPlaybook(row.id) : commands.discardDraft(row.id);
}

function farewell(rows: readonly Row[]): string {
  if (rows.every(isAdded)) return `Removed ${describe(rows)}`;
  const shared = rows.some((row) => isSaved(row) && !isAdded(row) && row.visibility === "public");
  return `Deleted ${describe(rows)}${shared ? ". What you had shared is no longer shared" : ""}`;
}

/** The playbooks that a toast's Undo would bring back. */
const undoable = new WeakMap<object, ReadonlySet<string>>();

/** Sends playbooks to the trash. Added ones, and drafts that were never saved, have only the undo to come back by. */
export async function trash(library: Library, ids: readonly string[]): Promise<void> {
  const rows = rowsOf(library, ids).filter((row) => isSaved(row) || !isBlank(row));
  // A draft that cannot be kept would otherwise hold its editor open.
  if (library.editor?.failure && !library.editor.saved) await library.editor.discard();
  await stepOff(library, ids);
  const gone = await forEach(library, rows, dispose);
  await library.refresh();
  if (gone.length === 0) return;
  const toast = toasts.show(farewell(gone), { undo: () => putBack(library, gone) });
  undoable.set(toast, new Set(gone.map((row) => row.id)));
}

async function putBack(library: Library, rows: readonly Row[]): Promise<void> {
  const [first] = await forEach(library, rows, async (row) => {
    if (!isSaved(row)) return commands.keepDraft(row);
    const { name } = await commands.restorePlaybook(row.id);
    if (name !== row.name)
      toasts.show(`Restored as ${name}, because another playbook is named ${row.name}`);
  });
  await sharing.load();
  const unshared = rows.filter(({ id }) => sharing.shared.get(id)?.byDeletion);
  if (unshared.length > 1)
    toasts.show(`${unshared.length} of them are no longer shared. Open each to share it again`);
  if (first) await library.reveal(first.id);
  await library.refresh();
}

export async function restore(library: Library, ids: readonly string[]): Promise<void> {
  const rows = rowsOf(library, ids);
  await stepOff(library, ids);
  await putBack(library, rows);
}

export async function purge(library: Library, ids: string[]): Promise<void> {
  for (const toast of toasts.shown) {
    if (ids.some((id) => undoable.get(toast)?.has(id))) void toasts.dismiss(toast);
  }
  await Promise.all([commands.purgePlaybooks(ids), stepOff(library, ids)]);
  await library.refresh();
  toasts.show(`Erased ${plural(ids.length, "playbook")}`);
}

export async function duplicate(library: Library, id: string): Promise<void> {
  const copy = await commands.duplicatePlaybook(id);
  await library.reveal(copy.id);
}

export function announce(saved: Saved | null): void {
  if (saved?.kind === "saved" && saved.merged) {
    toasts.show("Saved, and merged with a change that was made elsewhere");
  }
}

export async function discard(library: Library, editor: Editor): Promise<void> {
  const dropped = await editor.discard();
  toasts.show("Discarded your changes", { undo: () => amend(library, dropped.id, () => dropped) });
}

export function removeFile(library: Library, editor: Editor, file: DraftFile): void {
  const index = editor.draft.files.indexOf(file);
  editor.change({ files: editor.draft.files.toSpliced(index, 1) });
  const withFile = ({ files }: Draft) => ({
    files: files.toSpliced(index, 0, { ...file, path: freePath(file.path, files) }),
  });
  toasts.show(`Removed ${file.path}`, { undo: () => amend(library, editor.id, withFile) });
}

/** Changes a playbook's draft, after opening it again if the user has moved on. */
async function amend(library: Library, id: string, patch: (draft: Draft) => Partial<Draft>) {
  await library.reveal(id);
  if (library.editor?.id === id) library.editor.change(patch(library.editor.draft));
}
