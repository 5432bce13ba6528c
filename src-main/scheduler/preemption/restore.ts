import { mapResources } from '../../model/resources'
import { inOrder } from '../ordering/in-order'
import { orderingOf } from '../ordering/orderings'
import { usableHosts } from '../placement/filters'
import type { Host } from '../placement/host'
import { unpromisedRoom } from '../placement/reservations'
import { updateFairShares } from '../queues/fair-shares'
import type { Partition } from '../queues/partition'
import { COUNTING, excess, maximumInTheWay, shareHold } from '../queues/share-limits'
import type { Level, QueueShare } from '../queues/usage'
import type { Round } from '../round'
import { isPreemptible, type Booking, type Seat } from '../state'
import { Entitlement } from './entitlement'
import { deficitOf, fewestVictims, youngestFirst } from './victims'

/** Finding victims looks at every running task, so a leaf gives up after this many of its tasks find none. */
const MOST_FAILURES = 8

/** Guests go first and drivers last. */
const classOf = ({ seat }: Booking): number =>
  seat.partition.isForGuests ? 0 : seat.job.demand.driver ? 2 : 1

function victimsOn(
  host: Host,
  seat: Seat,
  entitlement: Entitlement,
  compare: (a: Booking, b: Booking) => number,
): Booking[] | undefined {
  let deficit = deficitOf(seat.need, unpromisedRoom(host))
  let candidates = [...host.bookings].filter(
    (booking) => booking.state !== 'leaving' && isPreemptible(booking.seat),
  )
  // Where siblings have filled a parent's maximum, only their tasks make a difference.
  const full = seat.leaf.lineage.find(
    ({ queue }) => queue.path === maximumInTheWay(seat, COUNTING.staying)?.queue,
  )
  if (full) {
    const room = deficit
    deficit = mapResources((kind) =>
      Math.max(room[kind], ...seat.leaf.lineage.map((share) => excess(seat, share, kind, COUNTING.staying))),
    )
    candidates = candidates.filter((booking) => booking.seat.leaf.queue.lineage.includes(full.queue))
  }
  const victims = fewestVictims(deficit, candidates, {
    gives: (booking) => (full ? booking.request : booking.held),
    mayTake: (booking, taken) => entitlement.mayTake(booking, taken),
    classOf,
    compare,
  })
  // With none to take and none leaving, all that stops it is a reservation, which it has to respect.
  return victims?.length === 0 && host.leaving.memoryMiB === 0 ? undefined : victims
}

function takeRoomFor(round: Round, seat: Seat, entitlement: Entitlement): boolean {
  const excesses = new Map<unknown, number>()
  const excessOf = (booking: Booking) => {
    const value = excesses.get(booking.seat.member) ?? entitlement.excessOf(booking)
    excesses.set(booking.seat.member, value)
    return value
  }
  const compare = (a: Booking, b: Booking) => excessOf(b) - excessOf(a) || youngestFirst(a, b)
  const worstClass = (victims: Booking[]) => Math.max(-1, ...victims.map(classOf))

  const [best] = usableHosts(seat, round.now)
    .flatMap((host) => {
      const victims = victimsOn(host, seat, entitlement, compare)
      return victims ? [{ host, victims }] : []
    })
    .sort(
      ({ victims: a }, { victims: b }) =>
        worstClass(a) - worstClass(b) || a.length - b.length || (a[0] && b[0] ? compare(a[0], b[0]) : 0),
    )
  if (!best) return false
  for (const victim of best.victims) round.preempt(victim)
  round.ledger.countClaim({ seat, host: best.host, firm: true }, 1)
  return true
}

function restoreLeaf(round: Round, leaf: QueueShare, level: Level, canTake: boolean): void {
  const { ledger, now } = round
  const ordering = orderingOf({ leaf })
  const failed = new Set<Seat>()
  const isDue = (seat: Seat) => {
    const dueAt = new Entitlement(seat, level).dueAt(now)
    if (dueAt > now) round.wake(dueAt)
    return dueAt <= now && canTake
  }

  while (failed.size < (ordering.strict ? 1 : MOST_FAILURES)) {
    const due = leaf.lanes
      .all()
      .map(({ seats }) => seats[0])
      .filter(
        (seat) =>
          !seat.paused &&
          !failed.has(seat) &&
          isDue(seat) &&
          !ledger.jobCounts.holdOn(seat.job) &&
          !shareHold(seat),
      )
    const [seat] = inOrder(due, (a, b) => ordering.compare(a, b, now))
    if (!seat) return
    if (!takeRoomFor(round, seat, new Entitlement(seat, level))) failed.add(seat)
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
  for (const claim of reservations) ledger.countClaim(claim, -1)

  updateFairShares(partition)
  for (const level of ['guarantee', 'fairShare'] as const) {
    for (const leaf of partition.leaves) if (leaf.seats > 0) restoreLeaf(round, leaf, level, canTake)
  }

  for (const claim of reservations) {
    const { job } = claim.seat
    if (job.waitingTasks > job.claims.size && !ledger.jobCounts.holdOn(job) && !maximumInTheWay(claim.seat))
      ledger.countClaim(claim, 1)
  }
}
