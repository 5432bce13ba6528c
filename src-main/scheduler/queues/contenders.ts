import type { Ledger } from '../ledger'
import { inOrder } from '../ordering/in-order'
import { orderingOf } from '../ordering/orderings'
import type { Seat } from '../state'
import type { Lane } from './lanes'
import { shareHold } from './share-limits'
import type { QueueShare } from './usage'

/** A limit on jobs, members or drivers keeps it from starting, whatever room there is. */
export const isHeld = (ledger: Ledger, seat: Seat): boolean =>
  (ledger.jobCounts.holdOn(seat.job) ?? shareHold(seat)) !== undefined

/** The lanes of a leaf that may be served. In a strict leaf that is the first, once no claim is ahead of it. */
export function contenders(ledger: Ledger, leaf: QueueShare, now: number): Lane[] {
  const ordering = orderingOf({ leaf })
  const lanes = leaf.lanes.all
  if (!ordering.strict) return lanes
  const inLine =
    leaf.claimed.memoryMiB > 0
      ? []
      : lanes.filter(({ seats: [seat] }) => !seat.paused && !isHeld(ledger, seat))
  const [first] = inOrder(inLine, (a, b) => ordering.compare(a.seats[0], b.seats[0], now))
  // A paused task may hold the memory that the first is waiting for.
  return lanes.filter((lane) => lane === first || lane.seats[0].paused)
}
