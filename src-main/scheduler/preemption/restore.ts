import { fits, largerOf, sumResources, type Resources } from '../../model/resources'
import { inOrder } from '../ordering/in-order'
import { orderingOf } from '../ordering/orderings'
import { usableHosts } from '../placement/filters'
import type { Host } from '../placement/host'
import { unpromisedRoom } from '../placement/reservations'
import { isHeld } from '../queues/contenders'
import { updateFairShares } from '../queues/fair-shares'
import type { Partition } from '../queues/partition'
import { COUNTING, excessOverMaximums, maximumInTheWay } from '../queues/share-limits'
import type { Level, QueueShare, Usage } from '../queues/usage'
import type { Round } from '../round'
import { isPreemptible, type Booking, type Seat } from '../state'
import { Entitlement, isOverShare, timeoutOf } from './entitlement'
import { deficitOf, victimsFor, youngestFirst } from './victims'

/** A search for victims that finds none is costly, so a leaf and a round each give up after so many. */
const MOST_FAILURES = { leaf: 4, round: 32 }

/** Guests go first and drivers last. */
const classOf = ({ seat }: Booking): number =>
  seat.partition.isForGuests ? 0 : seat.job.demand.driver ? 2 : 1

/** Takes room back in one partition, at one level of entitlement. */
class Restoring {
  failures = 0
  /** On each node, the tasks that someone might be entitled to take, and the room that there would be without them. */
  private readonly takeable = new Map<Host, { bookings: Booking[]; room: Resources }>()

  constructor(
    private readonly round: Round,
    private readonly level: Level,
    private readonly canTake: boolean,
  ) {}

  restore(leaf: QueueShare): void {
    const { ledger, now } = this.round
    const ordering = orderingOf({ leaf })
    const failed = new Set<Seat>()
    while (failed.size < (ordering.strict ? 1 : MOST_FAILURES.leaf)) {
      const due = this.dueIn(leaf).filter((seat) => !failed.has(seat) && !isHeld(ledger, seat))
      const [seat] = inOrder(due, (a, b) => ordering.compare(a, b, now))
      if (!seat) break
      if (!this.takeRoomFor(seat)) failed.add(seat)
    }
    this.failures += failed.size
  }

  private dueIn(leaf: QueueShare): Seat[] {
    const { round, level } = this
    const byMember = new Map<Usage, number>()
    return leaf.lanes.all.flatMap(({ seats: [seat] }) => {
      const dueAt = byMember.get(seat.member) ?? new Entitlement(seat, level).dueAt(round.now)
      byMember.set(seat.member, dueAt)
      if (dueAt > round.now) round.wake(dueAt)
      return dueAt <= round.now && this.canTake && !seat.paused ? seat : []
    })
  }

  private takeRoomFor(seat: Seat): boolean {
    const { round } = this
    const entitlement = new Entitlement(seat, this.level)
    const compare = (a: Booking, b: Booking) =>
      entitlement.excessOf(b) - entitlement.excessOf(a) || youngestFirst(a, b)
    const worstClass = (victims: Booking[]) => Math.max(-1, ...victims.map(classOf))

    const options = usableHosts(seat, round.now).flatMap((host) => {
      const victims = this.victimsOn(host, seat, entitlement, compare)
      return victims ? { host, victims } : []
    })
    const [best] = inOrder(
      options,
      ({ victims: a }, { victims: b }) =>
        worstClass(a) - worstClass(b) || a.length - b.length || (a[0] && b[0] ? compare(a[0], b[0]) : 0),
    )
    if (!best) return false
    for (const victim of best.victims) round.preempt(victim)
    round.claimFirmly({ seat, host: best.host, since: round.now, moves: 0 })
    this.takeable.delete(best.host)
    return true
  }

  private victimsOn(
    host: Host,
    seat: Seat,
    entitlement: Entitlement,
    compare: (a: Booking, b: Booking) => number,
  ): Booking[] | undefined {
    const { bookings, room } = this.takeableOn(host)
    if (!fits(seat.need, room)) return undefined
    // Where siblings have filled a parent's maximum, only their tasks make a difference.
    const full = maximumInTheWay(seat, COUNTING.staying)
    const lacks = deficitOf(seat.need, unpromisedRoom(host))
    const deficit = full ? largerOf(lacks, excessOverMaximums(seat, COUNTING.staying)) : lacks
    const candidates = full
      ? bookings.filter((booking) => booking.seat.leaf.lineage.some(({ queue }) => queue.path === full.queue))
      : bookings

    const victims = victimsFor({ seat, host }, deficit, candidates, {
      gives: (booking) => (full ? booking.request : booking.held),
      mayTake: (booking, taken) => entitlement.mayTake(booking, taken),
      classOf,
      compare,
    })
    // With none to take and none leaving, all that stops it is a reservation, which it has to respect.
    return victims?.length === 0 && host.leaving.memoryMiB === 0 ? undefined : victims
  }

  private takeableOn(host: Host): { bookings: Booking[]; room: Resources } {
    let takeable = this.takeable.get(host)
    if (!takeable) {
      const bookings = [...host.bookings].filter(
        ({ state, seat }) => state !== 'leaving' && isPreemptible(seat) && isOverShare(seat, this.level),
      )
      takeable = { bookings, room: sumResources([unpromisedRoom(host), ...bookings.map(({ held }) => held)]) }
      this.takeable.set(host, takeable)
    }
    return takeable
  }
}

/** Preempts for each queue that has gone short of its guarantee, and then of its fair share, for too long. */
export function restoreShares(round: Round, partition: Partition): void {
  const { ledger } = round
  const canTake = partition.root.preemptibleTasks + (partition.twin?.root.preemptibleTasks ?? 0) > 0
  // A task that holds a reservation may be owed more than that, so it stands in line again meanwhile.
  const reservations = [...ledger.claims].filter(
    ({ seat, firm }) => canTake && !firm && seat.partition === partition,
  )
  const { epoch } = ledger
  const decisions = round.decisions.length
  for (const claim of reservations) ledger.countClaim(claim, -1)

  for (const level of ['guarantee', 'fairShare'] as const) {
    const waiting = partition.leaves.filter((leaf) => leaf.seats > 0 && timeoutOf(leaf, level) !== null)
    if (level === 'fairShare' && waiting.length > 0) updateFairShares(partition)
    const restoring = new Restoring(round, level, canTake)
    // Those that a round had no time for are first in the next.
    for (const leaf of waiting.sort((a, b) => a.searchedAt[level] - b.searchedAt[level])) {
      if (restoring.failures >= MOST_FAILURES.round) break
      restoring.restore(leaf)
      leaf.searchedAt[level] = round.now
    }
  }

  const kept = reservations.filter((claim) => {
    const { job } = claim.seat
    const isKept =
      job.waitingTasks > job.claims.size && !ledger.jobCounts.holdOn(job) && !maximumInTheWay(claim.seat)
    if (isKept) ledger.countClaim(claim, 1)
    return isKept
  })
  // With everything as it was, what was parked can stay so.
  if (kept.length === reservations.length && decisions === round.decisions.length) ledger.epoch = epoch
}
