/** Keeps the first item for each key that `getKey` returns. */
export function uniqueBy<T>(items: Iterable<T>, getKey: (item: T) => unknown): T[] {
  return [...Map.groupBy(items, getKey).values()].map((group) => group[0] as T);
}

export function sumBy<T>(items: readonly T[], getAmount: (item: T) => number): number {
  return items.reduce((total, item) => total + getAmount(item), 0);
}

export function countMatching<T>(items: readonly T[], predicate: (item: T) => unknown): number {
  return sumBy(items, (item) => (predicate(item) ? 1 : 0));
}

export function splitIntoChunks<T>(items: readonly T[], chunkSize: number): T[][] {
  return Array.from({ length: Math.ceil(items.length / chunkSize) }, (_, index) =>
    items.slice(index * chunkSize, (index + 1) * chunkSize),
  );
}
