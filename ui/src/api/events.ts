import { getCurrentWebview } from "@tauri-apps/api/webview";
import { coalesced } from "../shared/sequence";
import { events, type Topic } from "./bindings";

/** Tauri subscribes asynchronously, but an `$effect` must return its clean-up at once. */
export function stopper(subscription: Promise<() => void>): () => void {
  return () => void subscription.then((stop) => stop());
}

const watchers = new Set<{ topic: Topic; handle: () => Promise<void> }>();
/** One for all watchers, since each subscription is a round trip to the back end. */
let changes: Promise<unknown> | undefined;

/**
 * Calls back after any process wrote to `topic`. Writes that come while the handler's promise is
 * pending share one more call. Returns the function that unsubscribes.
 */
export function onChanged(topic: Topic, handler: () => unknown): () => void {
  changes ??= events.changed.listen(({ payload }) => {
    for (const watcher of [...watchers]) if (watcher.topic === payload.topic) void watcher.handle();
  });
  const watcher = { topic, handle: coalesced(async () => void (await handler())) };
  watchers.add(watcher);
  return () => void watchers.delete(watcher);
}

/**
 * Calls `take` whenever the shell holds a request for this window, and once at the start, for
 * those made while the page was loading. Returns the function that unsubscribes.
 */
export function onRequest(event: "placesWaiting" | "quickOpened", take: () => unknown): () => void {
  const subscription = events[event].listen(take);
  void subscription.then(take);
  return stopper(subscription);
}

export type FileDrag = { kind: "enter" | "drop"; paths: string[] } | { kind: "leave" };

/** Reports files dragged from outside the window. Returns the function that unsubscribes. */
export function onFileDrag(handler: (drag: FileDrag) => unknown): () => void {
  return stopper(
    getCurrentWebview().onDragDropEvent(({ payload }) => {
      if (payload.type === "over") return;
      // Dragged text also enters the window, with no paths.
      if (payload.type === "leave" || payload.paths.length === 0) handler({ kind: "leave" });
      else handler({ kind: payload.type, paths: payload.paths });
    }),
  );
}
