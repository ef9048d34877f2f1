import { getCurrentWindow } from "@tauri-apps/api/window";
import { commands, events } from "./bindings";
import { stopper } from "./events";

const tasks = new Set<() => Promise<unknown>>();

/**
 * Holds the main window open until `task` has settled, and for longer if it gives `false`.
 * Returns the function that unsubscribes.
 */
export function beforeClose(task: () => Promise<unknown>): () => void {
  tasks.add(task);
  return () => void tasks.delete(task);
}

async function mayClose(): Promise<boolean> {
  const results = await Promise.allSettled([...tasks].map((run) => run()));
  return !results.some((result) => "value" in result && result.value === false);
}

export async function quit(): Promise<void> {
  if (await mayClose()) await commands.quit();
}

/** Answers the main window's close button and the tray's Quit. Returns the function that stops it. */
export function handleClosing(): () => void {
  const subscriptions = [
    getCurrentWindow().onCloseRequested(async (event) => {
      // The shell decides between hiding and quitting.
      event.preventDefault();
      if (await mayClose()) await commands.closeMain();
    }),
    events.quitting.listen(quit),
  ];
  return () => subscriptions.forEach((subscription) => stopper(subscription)());
}
