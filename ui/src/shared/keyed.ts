/** Items by their keys, in their order. It is not reactive: replace it whole. */
export function keyed<T>(items: readonly T[], key: (item: T) => string): ReadonlyMap<string, T> {
  return new Map(items.map((item) => [key(item), item]));
}
