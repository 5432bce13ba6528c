import { addTo, sumResources, type Resources } from '../../model/resources'
import { orderingOf } from '../ordering/orderings'
import { loadOf, type Partition } from '../queues/partition'
import { occupied, QueueShare, type Level, type Usage } from '../queues/usage'
import type { Booking, Seat } from '../state'

const EPSILON = 1e-9

const entitlementOf = (usage: Usage, level: Level): Resources =>
  level === 'guarantee' && usage instanceof QueueShare ? usage.guarantee : usage.fairShare

const load = (usage: Usage, used: Resources, level: Level, { compared }: Partition): number =>
  loadOf(used, entitlementOf(usage, level), compared)

/** The shares that a seat's tasks count against, innermost first. Only a fair share reaches down to members. */
function sharesOf(seat: Seat, level: Level): Usage[] {
  return level === 'fairShare' && orderingOf(seat).betweenMembers ? seat.usages : seat.leaf.lineage
}

export function timeoutOf({ queue: { settings } }: QueueShare, level: Level): number | null {
  return level === 'guarantee' ? settings.guaranteeTimeoutSeconds : settings.fairShareTimeoutSeconds
}

/** Whether anyone at all could be entitled to the seat's tasks. */
export function isOverShare(seat: Seat, level: Level): boolean {
  const [own = seat.leaf] = sharesOf(seat, level)
  return seat.partition.isForGuests || load(own, own.used, level, seat.partition) > 1 + EPSILON
}

/** A waiting task's right to take room back, at one level of entitlement. */
export class Entitlement {
  private readonly own: Usage
  private readonly excesses = new Map<Usage, number>()

  constructor(
    private readonly seat: Seat,
    private readonly level: Level,
  ) {
    this.own = sharesOf(seat, level)[0] ?? seat.leaf
  }

  /** When it may preempt, or Infinity if it is not short. Starts and stops the clock on its going short. */
  dueAt(now: number): number {
    const { own, level } = this
    const timeout = timeoutOf(this.seat.leaf, level)
    if (timeout === null) return Infinity
    if (!this.isShort(occupied(own))) {
      own.shortSince[level] = undefined
      return Infinity
    }
    // What it has been promised already counts, so no more is taken than it lacks.
    return this.isShort(own.used) ? (own.shortSince[level] ??= now) + timeout * 1000 : Infinity
  }

  /**
   * A victim must be over its own entitlement, at every level that it does not share with the taker. It may
   * fall below it only for a task that stays within a guarantee: then it has no claim to take anything back.
   */
  mayTake(victim: Booking, taken: Booking[]): boolean {
    const { level, seat, own } = this
    const { partition } = seat
    if (victim.seat.partition.isForGuests) return true
    const shares = this.sharesApart(victim)
    const isStrong =
      level === 'guarantee' && load(own, sumResources([own.used, seat.need]), level, partition) <= 1 + EPSILON
    // A small queue's whole guarantee can lie within a large one's tolerance, so it holds only while both are near theirs.
    const usual = level === 'guarantee' ? partition.plan.tolerancePercent / 100 : 0
    const tolerance = load(own, own.used, level, partition) >= 1 - usual ? usual : 0

    const isOver = (usage: Usage) => {
      const left = { ...usage.used }
      for (const other of taken) if (other.seat.usages.includes(usage)) addTo(left, other.request, -1)
      if (load(usage, left, level, partition) <= 1 + EPSILON) return false
      addTo(left, victim.request, -1)
      return isStrong || load(usage, left, level, partition) >= 1 - EPSILON
    }
    const [innermost] = shares
    return (
      innermost !== undefined &&
      load(innermost, occupied(innermost), level, partition) > 1 + tolerance + EPSILON &&
      shares.every(isOver)
    )
  }

  /** How far over the victim is, at the level where it is least so. */
  excessOf(victim: Booking): number {
    const { member, partition } = victim.seat
    const loads = () =>
      this.sharesApart(victim).map((usage) => load(usage, usage.used, this.level, partition))
    const excess = this.excesses.get(member) ?? Math.min(Number.MAX_VALUE, ...loads())
    this.excesses.set(member, excess)
    return excess
  }

  private isShort(used: Resources): boolean {
    const threshold =
      this.level === 'guarantee' ? 1 : this.seat.leaf.queue.settings.fairShareThresholdPercent / 100
    return load(this.own, used, this.level, this.seat.partition) < threshold - EPSILON
  }

  private sharesApart(victim: Booking): Usage[] {
    return sharesOf(victim.seat, this.level).filter((usage) => !this.seat.usages.includes(usage))
  }
}
