import type { Lane } from '../queues/lanes'
import type { Partition } from '../queues/partition'
import type { QueueShare } from '../queues/usage'
import { inOrder } from './in-order'
import { orderingOf } from './orderings'
import { siblingOrder } from './siblings'

export interface LineVisitor<Found> {
  /** Leaving queues and lanes out here is cheaper than putting them in order. */
  isOpen(share: QueueShare): boolean
  lanesOf(leaf: QueueShare): Lane[]
  /** Anything but undefined ends the walk. */
  visit(lane: Lane): Found | undefined
  onExhausted?(share: QueueShare): void
}

/** Visits a partition's lanes in the order in which they are served. */
export function walkLine<Found>(
  partition: Partition,
  now: number,
  visitor: LineVisitor<Found>,
  share = partition.root,
): Found | undefined {
  if (share.children.length === 0) {
    const ordering = orderingOf({ leaf: share })
    for (const lane of inOrder(visitor.lanesOf(share), (a, b) =>
      ordering.compare(a.seats[0], b.seats[0], now),
    )) {
      const found = visitor.visit(lane)
      if (found !== undefined) return found
    }
  } else {
    const open = share.children.filter((child) => child.seats > 0 && visitor.isOpen(child))
    for (const child of inOrder(open, siblingOrder(share, partition, now))) {
      const found = walkLine(partition, now, visitor, child)
      if (found !== undefined) return found
    }
  }
  visitor.onExhausted?.(share)
  return undefined
}
