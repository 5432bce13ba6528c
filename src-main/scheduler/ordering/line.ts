import { contenders } from '../queues/contenders'
import type { Lane } from '../queues/lanes'
import type { Partition } from '../queues/partition'
import type { QueueShare } from '../queues/usage'
import type { Round } from '../round'
import { orderingOf } from './orderings'
import { siblingOrder } from './siblings'

export interface LineVisitor<Found> {
  /** Leaving queues and lanes out here is cheaper than putting them in order. */
  isOpen(share: QueueShare): boolean
  isLaneOpen(lane: Lane): boolean
  /** Anything but undefined ends the walk. */
  visit(lane: Lane): Found | undefined
  onExhausted?(share: QueueShare): void
}

// In both, the first is usually all that is wanted, so the rest are sorted only if it is not.

function walkLanes<Found>(
  { ledger, now }: Round,
  leaf: QueueShare,
  visitor: LineVisitor<Found>,
): Found | undefined {
  const ordering = orderingOf({ leaf })
  const files = ordering.strict ? contenders(ledger, leaf, now).map((lane) => [lane]) : leaf.lanes.files
  let first: Lane | undefined
  for (const file of files)
    for (const lane of file) {
      if (!visitor.isLaneOpen(lane)) continue
      if (!first || ordering.compare(lane.seats[0], first.seats[0], now) < 0) first = lane
      break
    }
  let found = first && visitor.visit(first)
  if (!first || found !== undefined) return found
  const rest = files.flat().filter((lane) => lane !== first && visitor.isLaneOpen(lane))
  for (const lane of rest.sort((a, b) => ordering.compare(a.seats[0], b.seats[0], now)))
    if ((found = visitor.visit(lane)) !== undefined) break
  return found
}

function walkChildren<Found>(
  round: Round,
  partition: Partition,
  parent: QueueShare,
  visitor: LineVisitor<Found>,
): Found | undefined {
  const compare = siblingOrder(parent, partition, round.now)
  let first: QueueShare | undefined
  for (const child of parent.children)
    if (child.seats > 0 && visitor.isOpen(child) && (!first || compare(child, first) < 0)) first = child
  let found = first && walkLine(round, partition, visitor, first)
  if (!first || found !== undefined) return found
  const rest = parent.children.filter((child) => child !== first && child.seats > 0 && visitor.isOpen(child))
  for (const child of rest.sort(compare))
    if ((found = walkLine(round, partition, visitor, child)) !== undefined) break
  return found
}

/** Visits a partition's lanes in the order in which they are served. */
export function walkLine<Found>(
  round: Round,
  partition: Partition,
  visitor: LineVisitor<Found>,
  share = partition.root,
): Found | undefined {
  const found =
    share.children.length === 0
      ? walkLanes(round, share, visitor)
      : walkChildren(round, partition, share, visitor)
  if (found === undefined) visitor.onExhausted?.(share)
  return found
}
