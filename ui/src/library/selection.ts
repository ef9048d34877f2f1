/** Which rows are selected. `current` has the cursor, and a range grows from `anchor`. */
export interface Selection {
  current: string | null;
  anchor: string | null;
  ids: ReadonlySet<string>;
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

export function extended(selection: Selection, id: string, order: readonly string[]): Selection {
  const from = order.indexOf(selection.anchor ?? id);
  if (from < 0) return only(id);
  const to = order.indexOf(id);
  const ids = new Set(order.slice(Math.min(from, to), Math.max(from, to) + 1));
  return { current: id, anchor: selection.anchor ?? id, ids };
}

export function everything(selection: Selection, order: readonly string[]): Selection {
  return { ...selection, current: selection.current ?? order[0] ?? null, ids: new Set(order) };
}

/** The row to land on once `leaving` is gone: the next one, or at the end the one before. */
export function successor(leaving: readonly string[], order: readonly string[]): string | null {
  const gone = new Set(leaving);
  const first = order.findIndex((id) => gone.has(id));
  const staying = order.filter((id) => !gone.has(id));
  return staying[Math.max(first, 0)] ?? staying.at(-1) ?? null;
}
