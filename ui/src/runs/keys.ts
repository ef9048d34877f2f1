import { isComposing, navigation } from "../shared";

/** Whether a key is the Runs view's: not another view's, a dialog's or a menu's. */
export function isFree(event: KeyboardEvent): boolean {
  return (
    navigation.view === "runs" &&
    !event.defaultPrevented &&
    !isComposing(event) &&
    !document.querySelector("[role=dialog], .popup")
  );
}

/** Whether it may act on a run: it is not typed into a field, and not held down over unread steps. */
export function isCommand(event: KeyboardEvent): boolean {
  return (
    isFree(event) &&
    !event.repeat &&
    !document.activeElement?.matches("input, textarea, [aria-haspopup=listbox]")
  );
}
