/** Which rows are selected. `current` has the cursor, and a range grows from `anchor`. */
export interface Selection {
  current: string | null;
  anchor: string | null;
  ids: ReadonlySet<string>;
  /** Whether rows are being ticked: the cursor then moves alone, and a click ticks or unticks. */
  ticking?: true;
}

export function only(id: string | null): Selection {
  return { current: id, anchor: id, ids: new Set(id === null ? [] : [id]) };
}

export function toggled(selection: Selection, id: string): Selection {
  const ids = new Set(selection.ids);
  if (!ids.delete(id)) return { current: id, anchor: id, ids: ids.add(id) };
  const current = [...ids].at(-1) ?? null;
  return { current, anchor: current, ids };
}

/** The row that is merely open does not count as ticked. Unticking the last one opens it. */
export function ticked(selection: Selection, id: string): Selection {
  const ids = new Set(isMany(selection) ? selection.ids : []);
  if (!ids.delete(id)) ids.add(id);
  return ids.size > 0 ? { current: id, anchor: id, ids, ticking: true } : only(id);
}

/** Whether it is for acting on, rather than for reading one playbook. */
export function isMany({ ids, ticking }: Selection): boolean {
  return ticking ?? ids.size > 1;
}

/** Without the rows that have left the list, so that nothing is done to what cannot be seen. */
export function within(selection: Selection, order: readonly string[]): Selection {
  const ids = new Set(order.filter((id) => selection.ids.has(id)));
  if (ids.size === selection.ids.size) return selection;
  const [first] = ids;
  if (first === undefined) return only(order[0] ?? null);
  return { ...selection, current: first, anchor: first, ids };
}

export function extended(selection: Selection, id: string, order: readonly string[]): Selection {
  const from = order.indexOf(selection.anchor ?? id);
  if (from < 0) return only(id);
  const to = order.indexOf(id);
  const ids = new Set(order.slice(Math.min(from, to), Math.max(from, to) + 1));
  if (selection.ticking) selection.ids.forEach((other) => ids.add(other));
  return { ...selection, current: id, anchor: selection.anchor ?? id, ids };
}

export function everything(selection: Selection, order: readonly string[]): Selection {
  const current = selection.current ?? order[0] ?? null;
  return { current, anchor: current, ids: new Set(order), ticking: true };
}

/** The row to land on once `leaving` is gone: the next one, or at the end the one before. */
export function successor(leaving: readonly string[], order: readonly string[]): string | null {
  const gone = new Set(leaving);
  const first = order.findIndex((id) => gone.has(id));
  const staying = order.filter((id) => !gone.has(id));
  return staying[Math.max(first, 0)] ?? staying.at(-1) ?? null;
}
