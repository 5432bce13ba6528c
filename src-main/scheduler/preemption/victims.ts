import {
  addTo,
  fits,
  mapResources,
  noResources,
  RESOURCE_KINDS,
  sumResources,
  type Resources,
} from '../../model/resources'
import type { Booking } from '../state'

export interface VictimRules {
  gives(booking: Booking): Resources
  /** Whether it may go, given those that are going already. */
  mayTake?: (booking: Booking, taken: Booking[]) => boolean
  /** Tasks of a lower class go first even if more of them are needed. */
  classOf?: (booking: Booking) => number
  /** Decides between tasks that would help equally. */
  compare(a: Booking, b: Booking): number
}

export const youngestFirst = (a: Booking, b: Booking): number =>
  b.startedAt - a.startedAt || b.seat.job.demand.id - a.seat.job.demand.id

export const deficitOf = (need: Resources, room: Resources): Resources =>
  mapResources((kind) => (need[kind] > 0 ? Math.max(0, need[kind] - room[kind]) : 0))

/**
 * Tasks that together free `deficit`, or undefined if no set does. It takes whichever helps most until
 * there is enough, then spares any that the later ones made needless.
 */
export function fewestVictims(
  deficit: Resources,
  candidates: Booking[],
  rules: VictimRules,
): Booking[] | undefined {
  const { classOf = () => 0, mayTake = () => true } = rules
  const taken: Booking[] = []
  const freed = noResources()

  while (!fits(deficit, freed)) {
    const left = deficitOf(deficit, freed)
    const help = (gives: Resources) =>
      RESOURCE_KINDS.reduce(
        (sum, kind) => sum + (left[kind] > 0 ? Math.min(gives[kind], left[kind]) / deficit[kind] : 0),
        0,
      )
    let best: { booking: Booking; helps: number } | undefined
    for (const booking of candidates) {
      const helps = help(rules.gives(booking))
      if (helps === 0 || taken.includes(booking)) continue
      const isBetter =
        !best ||
        (classOf(booking) - classOf(best.booking) ||
          best.helps - helps ||
          rules.compare(booking, best.booking)) < 0
      if (isBetter && mayTake(booking, taken)) best = { booking, helps }
    }
    if (!best) return undefined
    taken.push(best.booking)
    addTo(freed, rules.gives(best.booking))
  }

  return taken.reduceRight((kept, booking) => {
    const others = kept.filter((other) => other !== booking)
    return fits(deficit, sumResources(others.map((other) => rules.gives(other)))) ? others : kept
  }, taken)
}
