import { isComposing, isShortcut } from "../index";

/** Something to do that is both a button in the bar and a key. */
export interface Action {
  label: string;
  shortcut: string;
  run: () => unknown;
  disabled?: boolean;
  /** Leaves the key to the web view, which knows better what to do with it just now. */
  native?: () => boolean;
}

/** The action that a key stands for. Enter on a button or a link is that control's own. */
export function actionFor(event: KeyboardEvent, actions: Action[]): Action | undefined {
  const onControl = event.target instanceof Element && event.target.closest("button, a, summary");
  if (event.defaultPrevented || isComposing(event) || (onControl && event.key === "Enter")) return;
  return actions.find(({ shortcut, native }) => isShortcut(event, shortcut) && !native?.());
}
