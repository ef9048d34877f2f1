export const mac = navigator.userAgent.includes("Mac");

/** Whether an input method owns this key. WebKit marks the Enter that ends one only by code 229. */
export function isComposing(event: KeyboardEvent): boolean {
  return event.isComposing || event.keyCode === 229;
}

/** Matches shortcuts such as `Mod+S` or `Mod+Shift+P`, where Mod is ⌘ on macOS and else Ctrl. */
export function isShortcut(event: KeyboardEvent, shortcut: string): boolean {
  const parts = shortcut.toLowerCase().split("+");
  // A Cyrillic or Greek layout has no "s": there the key's position stands in for its letter.
  const foreign = /^\P{ASCII}$/u.test(event.key);
  const key = foreign ? event.code.replace(/^(Key|Digit)/, "") : event.key;
  return (
    key.toLowerCase() === parts.at(-1) &&
    (mac ? event.metaKey : event.ctrlKey) === parts.includes("mod") &&
    event.shiftKey === parts.includes("shift") &&
    event.altKey === parts.includes("alt")
  );
}

/** A shortcut's keys as this system's keyboard labels them. */
export function keyLabels(shortcut: string): string[] {
  const labels: Record<string, string> = mac ? { Mod: "⌘", Shift: "⇧", Alt: "⌥" } : { Mod: "Ctrl" };
  return shortcut.split("+").map((key) => labels[key] ?? key);
}
