/** The global shortcut as the shell spells it, such as `CommandOrControl+Shift+Space`. */
import { mac } from "../shared";

const MODIFIER = /^(Control|Shift|Alt|Meta|OS|Super|Hyper)/;

/** The keys that are down. Null while they are only modifiers. */
export function acceleratorOf(event: KeyboardEvent): string | null {
  if (MODIFIER.test(event.key) || MODIFIER.test(event.code)) return null;
  // macOS takes a key by its place on the keyboard, and the others by its letter.
  const byLetter = !mac && /^[a-z]$/i.test(event.key);
  return [
    (mac ? event.metaKey : event.ctrlKey) && "CommandOrControl",
    mac ? event.ctrlKey && "Control" : event.metaKey && "Super",
    event.altKey && "Alt",
    event.shiftKey && "Shift",
    byLetter ? event.key.toUpperCase() : event.code.replace(/^(Key|Digit|Arrow)/, ""),
  ]
    .filter(Boolean)
    .join("+");
}

/** The same keys as `Kbd` takes them. */
export function toShortcut(accelerator: string): string {
  return accelerator.replace("CommandOrControl", "Mod");
}
