/** Runs tasks one after another, in the order given. A failed task does not stop the next. */
export class Queue {
  #last: Promise<unknown> = Promise.resolve();

  run<T>(task: () => Promise<T>): Promise<T> {
    const result = this.#last.then(task, task);
    this.#last = result;
    return result;
  }
}

/**
 * Wraps a load so that a burst of calls costs two runs: the one under way, and one more after it.
 * Every call settles after a run that began no earlier than the call did.
 */
export function coalesced(load: () => Promise<void>): () => Promise<void> {
  const queue = new Queue();
  let waiting: Promise<void> | null = null;
  return () =>
    (waiting ??= queue.run(() => {
      waiting = null;
      return load();
    }));
}
