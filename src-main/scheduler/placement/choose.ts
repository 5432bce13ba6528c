import { fits } from '../../model/resources'
import type { Claim, QueuedJob, Seat } from '../state'
import { NONE } from './cards'
import { mayUse, reachOf } from './filters'
import type { Host } from './host'
import { passClaims } from './reservations'
import { scoreOf } from './scores'

export interface Spot {
  host: Host
  yieldsTo?: QueuedJob
}

/** No two scores differ by this much, so room that need not be given back always wins. */
const BACKFILL_PENALTY = 1e6

/** A task that has been paused or has waited for its room adds nothing that was not planned for. */
export function canStart(seat: Seat, host: Host, own?: Claim): boolean {
  if (!fits(seat.need, host.free)) return false
  if (seat.paused) return host.reachable
  if (!host.ready || !mayUse(seat, host)) return false
  if (own?.firm) return host.hasCardsFor(seat, (holder) => holder === own) && !host.hindrance(seat, NONE)
  return !host.pressure && host.hasCardsFor(seat) && !host.hindrance(seat)
}

export function bestSpotAmong(hosts: Host[], seat: Seat, now: number, own?: Claim): Spot | undefined {
  let best: Spot | undefined
  let bestScore = -Infinity
  for (const host of hosts) {
    if (!canStart(seat, host, own)) continue
    const way = host.claims.length === 0 ? 'free' : passClaims(seat, host, now, own)
    if (!way) continue
    const score = scoreOf(seat, host) - (way === 'free' ? 0 : BACKFILL_PENALTY)
    if (score > bestScore)
      [best, bestScore] = [{ host, yieldsTo: way === 'free' ? undefined : way.seat.job }, score]
  }
  return best
}

/** Where the seat's next task can start now. `own` is the claim that it holds, whose node comes first. */
export function chooseSpot(seat: Seat, now: number, own?: Claim): Spot | undefined {
  if (!own && !seat.paused && !seat.job.demand.placement.preferred)
    return bestSpotAmong(seat.partition.hosts, seat, now)
  for (const hosts of [...(own ? [[own.host]] : []), ...reachOf(seat, now).steps]) {
    const spot = bestSpotAmong(hosts, seat, now, own)
    if (spot) return spot
  }
  return undefined
}
