import { addTo, dominantShare, fits, sumResources, type Resources } from '../../model/resources'
import { orderingOf } from '../ordering/orderings'
import { compareStandings, standingOf } from '../ordering/siblings'
import { occupied } from '../queues/usage'
import { isPreemptible, type Booking, type Claim, type Seat } from '../state'
import { usableHosts } from './filters'
import type { Host } from './host'

function endsBy({ seat, state, backfill, startedAt, pausedMs }: Booking): number {
  if (state === 'leaving' || backfill) return 0
  const { timeLimitSeconds = Infinity } = seat.job.demand
  return state === 'paused' ? Infinity : startedAt + pausedMs + timeLimitSeconds * 1000
}

/** When time limits will have made room for `need`. Infinite if it waits for a task without one. */
function roomBy(need: Resources, host: Host): number {
  const room = { ...host.free }
  let time = 0
  for (const booking of [...host.bookings]
    .filter((other) => endsBy(other) < Infinity)
    .sort((a, b) => endsBy(a) - endsBy(b))) {
    if (fits(need, room)) break
    addTo(room, booking.held)
    time = endsBy(booking)
  }
  return fits(need, room) ? time : Infinity
}

/** A reservation does not bind a job that would be no better served than its holder even after starting. */
function outranks(seat: Seat, holder: Seat): boolean {
  const { partition } = seat
  if (partition !== holder.partition) return false
  const after = (used: Resources) => sumResources([used, seat.need])
  if (seat.leaf === holder.leaf) {
    if (seat.member === holder.member || !orderingOf(seat).betweenMembers)
      return seat.priority > holder.priority
    const [own, theirs] = [after(seat.member.used), occupied(holder.member)].map((used) =>
      dominantShare(used, partition.compared),
    )
    return (own ?? 0) / seat.member.weight <= (theirs ?? 0) / holder.member.weight
  }
  const own = seat.leaf.lineage.findLast((share) => !holder.leaf.lineage.includes(share))
  const theirs = holder.leaf.lineage.find((share) => share.parent === own?.parent)
  if (!own || !theirs || own.parent?.queue.settings.childOrder === 'age') return false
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
  const startsBy = roomBy(reservation.seat.need, reservation.host)
  return startsBy === Infinity || now + timeLimitSeconds * 1000 > startsBy
}

/** What will be free once warned tasks have left, less what is promised to other firm claims. */
export function unpromisedRoom(host: Host, own?: Claim): Resources {
  const room = sumResources([host.free, host.leaving])
  for (const claim of host.claims) if (claim.firm && claim !== own) addTo(room, claim.seat.need, -1)
  return room
}

/** Whether a task that fits in a node's free room may have it, given the claims there. */
export function passClaims(
  seat: Seat,
  host: Host,
  now: number,
  own?: Claim,
): 'free' | 'backfill' | undefined {
  if (own?.firm && own.host === host) return 'free'
  const room = unpromisedRoom(host, own)
  if (!fits(seat.need, room)) return undefined
  const reservation = host.claims.find((claim) => !claim.firm && claim !== own)
  if (!reservation) return 'free'
  addTo(room, reservation.seat.need, -1)
  if (fits(seat.need, room) || !binds(reservation, seat, now)) return 'free'
  return seat.job.demand.restartable && isPreemptible(seat) && !own ? 'backfill' : undefined
}

/** The node, not yet reserved, that will have room soonest or else lacks least. */
export function hostToReserve(seat: Seat, now: number): Host | undefined {
  const options = usableHosts(seat, now)
    .filter((host) => host.claims.every(({ firm }) => firm) && host.couldHold(seat.need))
    .map((host) => ({ host, time: roomBy(seat.need, host), coverage: host.coverage(seat.need) }))
  return options.sort((a, b) => (a.time === b.time ? b.coverage - a.coverage : a.time - b.time))[0]?.host
}
