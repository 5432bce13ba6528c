import { fits, type Resources } from '../../model/resources'
import type { Claim, QueuedJob, Seat } from '../state'
import { NONE } from './cards'
import { mayUse, reachOf } from './filters'
import type { Host } from './host'
import type { HostSearch } from './host-tree'
import { passClaims } from './reservations'
import { cpuWeightOf, gpuScore, memoryWeightOf } from './scores'

export interface Spot {
  host: Host
  yieldsTo?: QueuedJob | undefined
}

/** No two scores differ by this much, so room that need not be given back always wins. */
const BACKFILL_PENALTY = 1e8

/** A task that has been paused or has waited for its room adds nothing that was not planned for. */
export function canStart(seat: Seat, host: Host, own?: Claim): boolean {
  if (!fits(seat.need, host.free)) return false
  if (seat.paused) return host.reachable
  if (!host.ready || !mayUse(seat, host)) return false
  if (own?.firm) return host.hasCardsFor(seat, (holder) => holder === own) && !host.hindrance(seat, NONE)
  return !host.pressure && host.hasCardsFor(seat) && !host.hindrance(seat)
}

/** Keeps the best of the nodes that it is shown. */
class Choice implements HostSearch {
  readonly need: Resources
  readonly cpuWeight: number
  readonly memoryWeight: number
  toBeat = -Infinity
  best: Spot | undefined
  private bestScore = -Infinity

  constructor(
    private readonly seat: Seat,
    private readonly now: number,
    private readonly own: Claim | undefined,
  ) {
    this.need = seat.need
    this.cpuWeight = cpuWeightOf(seat)
    this.memoryWeight = memoryWeightOf(seat)
  }

  consider(host: Host): void {
    const { seat, own, cpuWeight, memoryWeight } = this
    const { free, offer } = host
    if (!fits(seat.need, free)) return
    // A memory-heavy task scores highest where most memory is free, so it lands beside CPU-heavy ones.
    let score =
      (cpuWeight && cpuWeight * (free.cpuMilli / offer.cpuMilli)) +
      (memoryWeight && memoryWeight * (free.memoryMiB / offer.memoryMiB)) +
      (offer.gpus > 0 ? gpuScore(seat, host) : 0)
    if (score <= this.bestScore || !canStart(seat, host, own)) return
    const way = host.claims.length === 0 ? 'free' : passClaims(seat, host, this.now, own)
    if (way !== 'free') score -= BACKFILL_PENALTY
    if (!way || score <= this.bestScore) return
    this.best = { host, yieldsTo: way === 'free' ? undefined : way.seat.job }
    this.bestScore = score
    // What a task does to a node's GPUs has no bound, so all nodes with cards are looked at.
    if (offer.gpus === 0) this.toBeat = score
  }
}

export function bestSpotAmong(hosts: Host[], seat: Seat, now: number, own?: Claim): Spot | undefined {
  const choice = new Choice(seat, now, own)
  for (const host of hosts) choice.consider(host)
  return choice.best
}

/** Where the seat's next task can start now. `own` is the claim that it holds, whose node comes first. */
export function chooseSpot(seat: Seat, now: number, own?: Claim): Spot | undefined {
  const reserved = own && bestSpotAmong([own.host], seat, now, own)
  if (reserved) return reserved
  if (seat.paused || seat.job.demand.placement.preferred) {
    for (const hosts of reachOf(seat, now).steps) {
      const spot = bestSpotAmong(hosts, seat, now, own)
      if (spot) return spot
    }
    return undefined
  }
  const [choice, { withCards, plain }] = [new Choice(seat, now, own), seat.partition.trees]
  withCards.search(choice)
  plain.search(choice)
  return choice.best
}
