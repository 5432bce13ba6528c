/** Yields `items` in order. The first is usually all that is wanted, so the rest are sorted only if it is not. */
export function* inOrder<T>(items: T[], compare: (a: T, b: T) => number): Generator<T> {
  if (items.length === 0) return
  const first = items.reduce((best, item) => (compare(item, best) < 0 ? item : best))
  yield first
  yield* items.filter((item) => item !== first).sort(compare)
}
