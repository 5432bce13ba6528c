import { fits, type Resources } from '../../model/resources'
import type { Claim, QueuedJob, Seat } from '../state'
import { mayUse, reachOf } from './filters'
import type { Host } from './host'
import { passClaims } from './reservations'

export interface Spot {
  host: Host
  yieldsTo?: QueuedJob
}

/**
 * How well a node's free room lines up with the request. A memory-heavy task scores highest where most
 * memory is free, so it lands beside CPU-heavy ones and neither resource is stranded.
 */
function alignment(need: Resources, { free, offer }: Host, total: Resources): number {
  const term = (asked: number, all: number, left: number, offered: number) =>
    asked > 0 ? (asked / all) * (left / offered) : 0
  return (
    term(need.cpuMilli, total.cpuMilli, free.cpuMilli, offer.cpuMilli) +
    term(need.memoryMiB, total.memoryMiB, free.memoryMiB, offer.memoryMiB) +
    term(need.gpus, total.gpus, free.gpus, offer.gpus)
  )
}

/** No alignment is larger than this, so room that need not be given back always wins. */
const BACKFILL_PENALTY = 4

export function bestSpotAmong(hosts: Host[], seat: Seat, now: number, own?: Claim): Spot | undefined {
  let best: Spot | undefined
  let bestScore = -Infinity
  for (const host of hosts) {
    if (!host.ready || !fits(seat.need, host.free) || !(seat.paused ?? mayUse(seat, host))) continue
    const way = host.claims.length === 0 ? 'free' : passClaims(seat, host, now, own)
    if (!way) continue
    const score = alignment(seat.need, host, seat.partition.total) - (way === 'free' ? 0 : BACKFILL_PENALTY)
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
