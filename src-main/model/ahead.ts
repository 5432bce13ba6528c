/** Each item with its work, in order. Work on the next few has begun by then, which hides their round trips. */
export function* ahead<Item, Result>(
  items: Iterable<Item>,
  atOnce: number,
  work: (item: Item) => Promise<Result>,
): Generator<[Item, Promise<Result>], void> {
  const begun: [Item, Promise<Result>][] = []
  for (const item of items) {
    const result = work(item)
    // One that is never awaited, because an earlier one failed, is no news.
    result.catch(() => {})
    if (begun.push([item, result]) >= atOnce) yield* begun.splice(0, 1)
  }
  yield* begun
}
