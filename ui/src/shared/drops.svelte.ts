/** Which view takes the files that are dropped on the window. What none takes is imported. */

export interface DropTaker {
  /** Ends "Drop to attach". */
  where: string;
  take: (paths: string[]) => unknown;
}

let current: DropTaker | null = null;

/** None while a dialog covers the views. */
export function dropTaker(): DropTaker | null {
  return document.querySelector("[role=dialog]") ? null : current;
}

/** Call it during a component's set-up. */
export function takeDrops(isActive: () => boolean, taker: DropTaker): void {
  $effect(() => {
    if (!isActive()) return;
    current = taker;
    return () => {
      if (current === taker) current = null;
    };
  });
}
