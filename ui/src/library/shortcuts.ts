import { isComposing, navigation } from "../shared";

/** Whether a key is the library's: not another view's, a dialog's, a menu's or the editor's. */
export function takesShortcuts(event: KeyboardEvent): boolean {
  return (
    navigation.view === "library" &&
    !event.defaultPrevented &&
    !isComposing(event) &&
    !document.querySelector("[role=dialog], .popup")
  );
}
