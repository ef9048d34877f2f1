import { commands, type Deleted } from "../api";
import { toasts } from "./toasts.svelte";

/** Deletes at once, so that it stays deleted if the app ends, and erases when Undo is no longer on offer. */
export async function deleteWithUndo(
  deleted: Deleted,
  message: string,
  onundone: () => unknown,
): Promise<void> {
  await commands.markDeleted(deleted);
  toasts.show(message, {
    undo: () => commands.undoDeletion(deleted).then(onundone),
    onexpire: () => commands.eraseDeleted(deleted),
  });
}
