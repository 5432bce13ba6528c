import { suits, type CardRequest } from '../model/gpu'
import { requiredNode } from '../model/job'
import { notice, type WaitingReason } from '../model/notices'
import { fits, mapResources, shortage } from '../model/resources'
import { allowedHosts } from './admission'
import type { Ledger } from './ledger'
import { orderingOf } from './ordering/orderings'
import { ALL } from './placement/cards'
import { bestSpotAmong, canStart } from './placement/choose'
import { usableHosts } from './placement/filters'
import type { Host } from './placement/host'
import { contenders } from './queues/contenders'
import { loadOf } from './queues/partition'
import { maximumInTheWay, shareHold } from './queues/share-limits'
import type { QueuedJob, Seat } from './state'

const MOST_NAMED = 5

function nodesReason(seat: Seat): WaitingReason | undefined {
  const allowed = allowedHosts(seat)
  const large = allowed.filter((host) => host.isLargeEnough(seat))
  if (large.some(({ ready }) => ready)) return undefined
  if (allowed.length === 0) return notice('noNodeMatches', { label: seat.partition.label })
  if (!large[0]) return notice('noNodeLargeEnough', { request: seat.need })
  return notice(requiredNode(seat.job.demand.placement) ? 'nodeUnavailable' : 'nodesUnavailable', {
    node: large[0].node.name,
    why: large[0].closedBy,
  })
}

function strictReason(ledger: Ledger, seat: Seat, now: number): WaitingReason | undefined {
  if (!orderingOf(seat).strict) return undefined
  const claiming = [...ledger.claims].map((claim) => claim.seat).filter(({ leaf }) => leaf === seat.leaf)
  const [first] = [...claiming, ...contenders(ledger, seat.leaf, now).map(({ seats }) => seats[0])].filter(
    ({ paused }) => !paused,
  )
  return first && first !== seat ? notice('behindInLine', { id: first.job.demand.id }) : undefined
}

/** Those who hold what this queue is guaranteed, with tasks that cannot be preempted. */
function borrowersReason({ partition, leaf }: Seat): WaitingReason | undefined {
  const { compared } = partition
  if (loadOf(leaf.used, leaf.guarantee, compared) >= 1) return undefined
  const over = partition.leaves.filter(
    (other) => other.runningTasks > 0 && loadOf(other.used, other.guarantee, compared) > 1,
  )
  const borrowers = [...over, ...(partition.twin?.leaves ?? [])].flatMap(({ members, queue }) =>
    [...members]
      .filter(([, held]) => held.runningTasks > held.preemptibleTasks)
      .map(([member]) => ({ member, queue: queue.path })),
  )
  return borrowers.length > 0
    ? notice('borrowersHold', { queue: leaf.queue.path, borrowers: borrowers.slice(0, MOST_NAMED) })
    : undefined
}

function cardsReason(request: CardRequest, hosts: Host[]): WaitingReason {
  const slots = hosts.flatMap(({ cards }) => cards.slots).filter(({ card }) => suits(card, request))
  const usable = slots.filter(({ isUsable }) => isUsable)
  const outside = usable.filter((slot) => !slot.holds(request, ALL))
  const accounts = outside
    .flatMap(({ reading }) => reading?.processes ?? [])
    .flatMap(({ account, display }) => (display ? [] : (account ?? [])))
  return notice('cardsBusy', {
    request,
    booked: usable.filter((slot) => !outside.includes(slot) && !slot.holds(request)).length,
    outside: outside.length,
    unusable: slots.length - usable.length,
    accounts: [...new Set(accounts)].slice(0, MOST_NAMED),
  })
}

function roomReason(seat: Seat, now: number): WaitingReason {
  const { need, job } = seat
  const large = allowedHosts(seat).filter((host) => host.ready && host.isLargeEnough(seat))
  const ready = large.filter((host) => host.hasCardsFor(seat))
  if (job.demand.cards && ready.length === 0) {
    const isLent = large.some((host) => host.couldHold(seat))
    return (isLent ? borrowersReason(seat) : undefined) ?? cardsReason(job.demand.cards, large)
  }

  const withRoom = ready.filter((host) => canStart(seat, host))
  if (withRoom[0]) {
    if (!bestSpotAmong(withRoom, seat, now))
      return notice('roomIsReserved', {
        node: withRoom[0].node.name,
        id: withRoom[0].claims[0]?.seat.job.demand.id ?? 0,
      })
    return bestSpotAmong(usableHosts(seat, now), seat, now)
      ? notice('starting', {})
      : notice('awaitingPreferred', {})
  }

  for (const host of ready.filter(({ free }) => fits(need, free))) {
    const { pressure: resource, node } = host
    const reason = resource ? notice('underPressure', { resource, node: node.name }) : host.hindrance(seat)
    if (reason) return reason
  }

  const unbooked = ready.filter(({ offer, booked }) =>
    fits(
      need,
      mapResources((kind) => offer[kind] - booked[kind]),
    ),
  )
  // Where outside use alone leaves too little, no task's end would help.
  const isOutside =
    unbooked.length > 0 ||
    ready.every(
      ({ offer, outside }) =>
        !fits(
          need,
          mapResources((kind) => offer[kind] - outside[kind]),
        ),
    )
  const host = (unbooked.length > 0 ? unbooked : ready).reduce((best, other) =>
    other.coverage(need) > best.coverage(need) ? other : best,
  )
  const resource = shortage(need, host.free) ?? 'cpuMilli'
  const needed = need[resource]
  if (isOutside && resource !== 'gpus')
    return notice('outsideUse', {
      resource,
      needed,
      node: host.node.name,
      outside: host.outsideUse.amountOf(resource),
    })
  return (
    borrowersReason(seat) ??
    notice('resourcesBooked', { resource, needed, mostFree: Math.max(0, host.free[resource]) })
  )
}

/** Worked out when asked, from the checks that a pass makes, so it is never stale. */
export function whyWaiting(ledger: Ledger, job: QueuedJob, now: number): WaitingReason {
  if (ledger.hosts.length === 0) return notice('noNodes', {})
  const [claim] = job.claims
  if (claim?.firm) return notice('preempting', { node: claim.host.node.name })
  if (claim)
    return (
      borrowersReason(claim.seat) ??
      notice('hasReservation', { node: claim.host.node.name, request: job.request })
    )

  const seat = job.seats.find((candidate) => !nodesReason(candidate)) ?? job.seats[0]
  const maximum = maximumInTheWay(seat)
  return (
    nodesReason(seat) ??
    ledger.jobCounts.holdOn(job) ??
    (maximum && notice('queueAtMaximum', maximum)) ??
    shareHold(seat) ??
    strictReason(ledger, seat, now) ??
    roomReason(seat, now)
  )
}
