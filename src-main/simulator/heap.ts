/** Gives the entry with the least `at` first, and those of one `at` in the order in which they came. */
export class Heap<T> {
  private readonly entries: Entry<T>[] = []
  private added = 0

  /** Infinite when it is empty. */
  get firstAt(): number {
    while (this.entries[0]?.isCancelled) this.removeFirst()
    return this.entries[0]?.at ?? Infinity
  }

  add(at: number, value: T): Cancellable {
    const entry = { at, value, turn: this.added++, isCancelled: false }
    const { entries } = this
    let place = entries.length
    for (
      let parent;
      (parent = entries[(place - 1) >> 1]) && isBefore(entry, parent);
      place = (place - 1) >> 1
    )
      entries[place] = parent
    entries[place] = entry
    return entry
  }

  /** The first, if it is due by `at`. */
  takeDue(at: number): T | undefined {
    return this.firstAt <= at ? this.removeFirst()?.value : undefined
  }

  private removeFirst(): Entry<T> | undefined {
    const { entries } = this
    const [first, last] = [entries[0], entries.pop()]
    if (!last || last === first) return first
    let place = 0
    for (;;) {
      const [left, right] = [entries[2 * place + 1], entries[2 * place + 2]]
      const child = left && right && isBefore(right, left) ? right : left
      if (!child || isBefore(last, child)) break
      entries[place] = child
      place = 2 * place + (child === left ? 1 : 2)
    }
    entries[place] = last
    return first
  }
}

export interface Cancellable {
  isCancelled: boolean
}

export function cancel(entry: Cancellable | undefined): void {
  if (entry) entry.isCancelled = true
}

interface Entry<T> extends Cancellable {
  at: number
  turn: number
  value: T
}

const isBefore = <T>(a: Entry<T>, b: Entry<T>): boolean => a.at < b.at || (a.at === b.at && a.turn < b.turn)
