import { fits, mapResources, type Resources } from '../model/resources'
import { inOrder } from './ordering/in-order'
import { orderingOf } from './ordering/orderings'
import { siblingOrder } from './ordering/siblings'
import { chooseSpot, type Spot } from './placement/choose'
import { reachOf } from './placement/filters'
import { hostToReserve } from './placement/reservations'
import { giveWay } from './preemption/give-way'
import type { Partition } from './queues/partition'
import { COUNTING, maximumInTheWay, shareHold } from './queues/share-limits'
import type { QueueShare } from './queues/usage'
import type { Round } from './round'
import type { Claim, Seat } from './state'

function serveClaim(round: Round, claim: Claim): void {
  const { seat, host } = claim
  const isAllowed = !maximumInTheWay(seat, COUNTING.occupied)
  const spot = isAllowed ? chooseSpot(seat, round.now, claim) : undefined
  if (spot) return round.run(seat, spot, claim)

  const isInVain = claim.firm ? ![...host.bookings].some(({ state }) => state === 'leaving') : !isAllowed
  if (isInVain || !host.ready || !host.couldHold(seat.need)) return round.ledger.countClaim(claim, -1)
  round.wake(reachOf(seat, round.now).widensAt)
  if (!claim.firm) giveWay(round, claim)
}

/** Claims are served before anything else, on their own node or any other that has room by now. */
export function serveClaims(round: Round): void {
  const { claims } = round.ledger
  // One that goes may have been in the way of another.
  for (let before = Infinity; claims.size < before;) {
    before = claims.size
    for (const claim of [...claims]) serveClaim(round, claim)
  }
}

/** Walks one partition's tree in the order of its shares, and starts whatever fits. */
export class Serving {
  /** Tasks that were next by share and fit nowhere. They reserve a node only once something is about to pass them. */
  private passedOver: Seat[] = []
  /** The most that any one node has free of each resource, which turns most of a full lab's tasks away at a glance. */
  private mostFree: Resources | undefined

  constructor(
    private readonly round: Round,
    private readonly partition: Partition,
  ) {}

  next(): { seat: Seat; spot: Spot } | undefined {
    return this.nextIn(this.partition.root)
  }

  serveAll(): void {
    for (let next; (next = this.next());) {
      if (!this.reserveForPassedOver()) this.round.run(next.seat, next.spot)
    }
  }

  /** One reservation for each member in a leaf, and one on each node. */
  private reserveForPassedOver(): boolean {
    const { ledger, now } = this.round
    const before = ledger.claims.size
    let openHosts =
      this.passedOver.length > 0 ? this.partition.hosts.filter(({ claims }) => claims.length === 0).length : 0
    for (const seat of this.passedOver.splice(0)) {
      if (openHosts === 0) break
      if (
        seat.member.claimed.memoryMiB > 0 ||
        ledger.jobCounts.holdOn(seat.job) ||
        maximumInTheWay(seat) ||
        shareHold(seat)
      )
        continue
      const host = hostToReserve(seat, now)
      if (!host) continue
      ledger.countClaim({ seat, host, firm: false }, 1)
      openHosts--
    }
    return ledger.claims.size > before
  }

  private nextIn(share: QueueShare): { seat: Seat; spot: Spot } | undefined {
    const { epoch } = this.round.ledger
    const isOpen = ({ seats, parkedIn }: QueueShare) => seats > 0 && parkedIn !== epoch
    if (!isOpen(share)) return undefined
    if (share.children.length === 0) {
      const next = this.nextInLeaf(share)
      if (next) return next
    }
    for (const child of inOrder(
      share.children.filter(isOpen),
      siblingOrder(share, this.partition, this.round.now),
    )) {
      const next = this.nextIn(child)
      if (next) return next
    }
    share.parkedIn = epoch
    return undefined
  }

  private nextInLeaf(leaf: QueueShare): { seat: Seat; spot: Spot } | undefined {
    const { ledger, now } = this.round
    const ordering = orderingOf({ leaf })
    if (ordering.strict && leaf.claimed.memoryMiB > 0) return undefined
    const open = leaf.lanes.all().filter(({ parkedIn }) => ordering.strict || parkedIn !== ledger.epoch)

    for (const lane of inOrder(open, (a, b) => ordering.compare(a.seats[0], b.seats[0], now))) {
      const [seat] = lane.seats
      // These limits can lift within the epoch, so the lane is not parked.
      if (shareHold(seat)) continue
      const isHeld = ledger.jobCounts.holdOn(seat.job) !== undefined
      if (!isHeld && !maximumInTheWay(seat)) {
        const spot = this.spotFor(seat)
        if (spot) return { seat, spot }
        if (!seat.paused && !this.partition.isForGuests && lane.parkedIn !== ledger.epoch)
          this.passedOver.push(seat)
      }
      lane.parkedIn = ledger.epoch
      if (ordering.strict && !isHeld) break
    }
    return undefined
  }

  private spotFor(seat: Seat): Spot | undefined {
    const { hosts } = this.partition
    const spot = fits(seat.need, this.mostFree ?? seat.need) ? chooseSpot(seat, this.round.now) : undefined
    if (spot) return spot
    // Room only shrinks while serving, so this stays an upper bound.
    if (fits(seat.need, this.mostFree ?? seat.need)) {
      this.mostFree = mapResources((kind) =>
        hosts.reduce((most, host) => Math.max(most, host.ready ? host.free[kind] : 0), 0),
      )
    }
    if (seat.job.demand.placement.preferred) this.round.wake(reachOf(seat, this.round.now).widensAt)
    return undefined
  }
}
