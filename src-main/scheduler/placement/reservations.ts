import { known } from '../../model/known'
import { addTo, dominantShare, fits, sumResources, type Resources } from '../../model/resources'
import { orderingOf } from '../ordering/orderings'
import { compareStandings, standing, standingOf } from '../ordering/siblings'
import { occupied } from '../queues/usage'
import { isPreemptible, type Booking, type Claim, type Seat } from '../state'
import { ALL } from './cards'
import { mayUse, reachableHosts } from './filters'
import type { Host } from './host'
import { hasTraffic } from './traffic'

/** Infinite for a task without a limit. */
function endsBy({ seat, state, yieldsTo, startedAt, pausedMs }: Booking, waiting: Seat): number {
  if (state === 'leaving' || yieldsTo === waiting.job) return 0
  const { timeLimitSeconds = Infinity } = seat.job.demand
  return state === 'paused' ? Infinity : startedAt + pausedMs + timeLimitSeconds * 1000
}

/** When there will be room for the seat's task, if those that run end as `endOf` says. */
function roomBy(seat: Seat, host: Host, endOf: (booking: Booking) => number): number {
  const endings: { booking: Booking; at: number }[] = []
  for (const booking of host.bookings) endings.push({ booking, at: endOf(booking) })
  const { cpuMilli, memoryMiB, gpus } = host.free
  const room = { cpuMilli, memoryMiB, gpus }
  const isGone = (holder: Booking | Claim) => 'state' in holder && endOf(holder) <= time
  let time = -Infinity
  // A few endings are usually enough, so they are picked one by one and not sorted.
  while (!fits(seat.need, room) || !host.hasCardsFor(seat, isGone)) {
    let next = Infinity
    for (const { at } of endings) if (at > time && at < next) next = at
    if (next === Infinity) return Infinity
    for (const { booking, at } of endings) if (at === next) addTo(room, booking.held)
    time = next
  }
  return Math.max(0, time)
}

/** For choosing a node only: a task without a limit is taken to run as long again as it has so far. */
export function likelyWait(seat: Seat, host: Host, now: number): number {
  const likelyEnd = (booking: Booking) => {
    const end = endsBy(booking, seat)
    return end < Infinity ? end : 2 * now - booking.startedAt
  }
  return Math.max(0, roomBy(seat, host, likelyEnd) - now)
}

/** A reservation does not bind a job that would be no better served than its holder even after starting. */
function outranks(seat: Seat, holder: Seat): boolean {
  const { partition } = seat
  if (partition !== holder.partition) return false
  const after = (used: Resources) => sumResources([used, seat.need])
  if (seat.leaf === holder.leaf) {
    if (seat.member === holder.member || !orderingOf(seat).betweenMembers)
      return seat.priority > holder.priority
    const shareOf = (used: Resources, { member }: Seat) =>
      dominantShare(used, partition.compared) / member.weight
    return shareOf(after(seat.member.used), seat) <= shareOf(occupied(holder.member), holder)
  }
  const own = seat.leaf.lineage.findLast((share) => !holder.leaf.lineage.includes(share))
  const theirs = holder.leaf.lineage.find((share) => share.parent === own?.parent)
  if (!own || !theirs || own.parent?.queue.settings.childOrder === 'age') return false
  // Two cheap refusals first: this is asked for every lane that fits only in reserved room.
  if (theirs.runningTasks === 0) return false
  if (compareStandings(own, standing(own, partition), theirs, standing(theirs, partition)) > 0) return false
  const theirStanding = standingOf(theirs, occupied(theirs), partition)
  return (
    theirStanding.load > 0 &&
    compareStandings(own, standingOf(own, after(own.used), partition), theirs, theirStanding) <= 0
  )
}

function binds(reservation: Claim, seat: Seat, now: number): boolean {
  // A paused task may hold the very memory that the reservation waits for, so it has to be able to finish.
  if (seat.paused || outranks(seat, reservation.seat)) return false
  const { timeLimitSeconds } = seat.job.demand
  if (timeLimitSeconds === undefined) return true
  const startsBy = roomBy(reservation.seat, reservation.host, (booking) => endsBy(booking, reservation.seat))
  return startsBy === Infinity || now + timeLimitSeconds * 1000 > startsBy
}

/** What will be free once warned tasks have left, less what is promised to other firm claims. */
export function unpromisedRoom(host: Host, own?: Claim): Resources {
  const room = sumResources([host.free, host.leaving])
  for (const claim of host.claims) if (claim.firm && claim !== own) addTo(room, claim.seat.need, -1)
  return room
}

/** Whether the task wants the cards, disk or network that a claim still waits for. Amounts do not show that. */
function competesWith({ seat: holder, host, firm }: Claim, { job: { demand }, paused }: Seat): boolean {
  if (paused) return false
  const [own, theirs] = [demand.cards, holder.job.demand.cards]
  if (own && theirs && !firm && !host.hasCardsFor(holder)) {
    const chosen = host.cards.choose(own)
    if (host.cards.slots.some((slot) => chosen.includes(slot.card.uuid) && slot.holds(theirs, ALL)))
      return true
  }
  return hasTraffic(demand) && host.hindrance(holder) !== undefined
}

/** Whether a task that fits in a node's free room may have it, given the claims there. A claim is one that it must give way to. */
export function passClaims(seat: Seat, host: Host, now: number, own?: Claim): 'free' | Claim | undefined {
  if (own?.firm && own.host === host) return 'free'
  const room = unpromisedRoom(host, own)
  if (!fits(seat.need, room)) return undefined
  if (host.claims.some((claim) => claim.firm && claim !== own && competesWith(claim, seat))) return undefined
  const reservation = host.claims.find((claim) => !claim.firm && claim !== own)
  if (!reservation) return 'free'
  addTo(room, reservation.seat.need, -1)
  // Which cards it waits for is a finer question than how many.
  if (!host.hasCardsFor(reservation.seat)) room.gpus = Infinity
  if ((fits(seat.need, room) && !competesWith(reservation, seat)) || !binds(reservation, seat, now))
    return 'free'
  return seat.job.demand.restartable && isPreemptible(seat) && !own ? reservation : undefined
}

/** In a larger lab a reservation chooses among this many nodes, and among others if it is looked at again. */
const MOST_COMPARED = 24

/** The node, not yet reserved, that will have room soonest or else lacks least. */
export function hostToReserve(seat: Seat, now: number): Host | undefined {
  const hosts = reachableHosts(seat, now)
  const first =
    hosts.length > MOST_COMPARED ? (seat.job.demand.id + Math.floor(now / 1000)) * MOST_COMPARED : 0
  let best: Host | undefined
  let [soonest, compared] = [Infinity, 0]
  for (let step = 0; step < hosts.length && compared < MOST_COMPARED; step++) {
    const host = known(hosts[(first + step) % hosts.length])
    if (!host.ready || host.claims.some(({ firm }) => !firm) || !mayUse(seat, host) || !host.couldHold(seat))
      continue
    compared++
    const time = likelyWait(seat, host, now)
    if (
      best &&
      (time > soonest || (time === soonest && host.coverage(seat.need) <= best.coverage(seat.need)))
    )
      continue
    best = host
    soonest = time
  }
  return best
}
