import { fits, largerOf, noResources, type Resources } from '../model/resources'
import { reserveAhead } from './claims'
import { walkLine, type LineVisitor } from './ordering/line'
import { chooseSpot, type Spot } from './placement/choose'
import { reachOf } from './placement/filters'
import type { Lane } from './queues/lanes'
import type { Partition } from './queues/partition'
import { maximumInTheWay, shareHold } from './queues/share-limits'
import type { QueueShare } from './queues/usage'
import type { Round } from './round'
import type { Seat } from './state'

interface Start {
  seat: Seat
  spot: Spot
}

/** Starts whatever fits in one partition, in the order of its shares. */
export class Serving implements LineVisitor<Start> {
  /** Some waiting task could not start, so the next to start may be passing it. */
  private hasSkipped = false
  private mostFree = noResources()

  constructor(
    private readonly round: Round,
    private readonly partition: Partition,
  ) {}

  serveAll(): void {
    const { partition, round } = this
    const { plain, withCards } = partition.trees
    while (partition.root.seats > 0) {
      this.mostFree = largerOf(plain.mostFree, withCards.mostFree)
      const next = this.isOpen(partition.root) ? walkLine(round, partition, this) : undefined
      if (!next) return
      if (!this.hasSkipped || !reserveAhead(round, next.seat)) round.run(next.seat, next.spot)
    }
  }

  isOpen(share: QueueShare): boolean {
    return this.mayStart(share.parkedIn, share.smallestNeed)
  }

  isLaneOpen(lane: Lane): boolean {
    return this.mayStart(lane.parkedIn, lane)
  }

  visit(lane: Lane): Start | undefined {
    const { ledger, now } = this.round
    const [seat] = lane.seats
    // These limits can lift within the epoch, so the lane is not parked.
    if (shareHold(seat)) return undefined
    const spot =
      (ledger.jobCounts.holdOn(seat.job) ?? maximumInTheWay(seat)) ? undefined : chooseSpot(seat, now)
    if (spot) return { seat, spot }
    if (seat.job.demand.placement.preferred) this.round.wake(reachOf(seat, now).widensAt)
    lane.parkedIn = ledger.epoch
    this.hasSkipped = true
    return undefined
  }

  onExhausted(share: QueueShare): void {
    share.parkedIn = this.round.ledger.epoch
  }

  /** The most that any node has free turns most of a full lab's tasks away at a glance. */
  private mayStart(parkedIn: number, need: Resources): boolean {
    const may = parkedIn !== this.round.ledger.epoch && fits(need, this.mostFree)
    this.hasSkipped ||= !may
    return may
  }
}
