import { getCurrentWebview } from "@tauri-apps/api/webview";
import { getCurrentWindow } from "@tauri-apps/api/window";
import { events, type Topic } from "./bindings";

/** Tauri subscribes asynchronously, but an `$effect` must return its clean-up at once. */
function stopper(subscription: Promise<() => void>): () => void {
  return () => void subscription.then((stop) => stop());
}

/** Calls back after any process wrote to `topic`. Returns the function that unsubscribes. */
export function onChanged(topic: Topic, handler: () => void): () => void {
  return stopper(
    events.changed.listen((event) => {
      if (event.payload.topic === topic) handler();
    }),
  );
}

export type FileDrag = { kind: "enter" | "drop"; paths: string[] } | { kind: "leave" };

/** Reports files dragged from outside the window. Returns the function that unsubscribes. */
export function onFileDrag(handler: (drag: FileDrag) => void): () => void {
  return stopper(
    getCurrentWebview().onDragDropEvent(({ payload }) => {
      if (payload.type === "leave") handler({ kind: "leave" });
      else if (payload.type !== "over") handler({ kind: payload.type, paths: payload.paths });
    }),
  );
}

const closingTasks = new Set<() => Promise<unknown>>();
let closeListener: Promise<unknown> | undefined;

/** Holds the window open until `task` has settled. Returns the function that unsubscribes. */
export function beforeClose(task: () => Promise<unknown>): () => void {
  // One listener for all tasks: Tauri destroys the window as soon as any listener returns.
  closeListener ??= getCurrentWindow().onCloseRequested(async () => {
    await Promise.allSettled([...closingTasks].map((run) => run()));
  });
  closingTasks.add(task);
  return () => void closingTasks.delete(task);
}
