import {
  addTo,
  fits,
  mapResources,
  RESOURCE_KINDS,
  sumResources,
  type Resources,
} from '../../model/resources'
import { LEAVING, type Gone } from '../placement/cards'
import type { Host } from '../placement/host'
import { rateHeld } from '../placement/traffic'
import type { Booking, Seat } from '../state'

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
 * there is enough, then spares any that the later ones made needless. Those in `certain` go in any case.
 */
export function fewestVictims(
  deficit: Resources,
  candidates: Booking[],
  rules: VictimRules,
  certain: Booking[] = [],
): Booking[] | undefined {
  const { classOf = () => 0, mayTake = () => true } = rules
  const taken = [...certain]
  const freed = sumResources(certain.map((booking) => rules.gives(booking)))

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

  return taken.slice(certain.length).reduceRight((kept, booking) => {
    const others = kept.filter((other) => other !== booking)
    return fits(deficit, sumResources(others.map((other) => rules.gives(other)))) ? others : kept
  }, taken)
}

const goneWith =
  (victims: Booking[]): Gone =>
  (holder) =>
    LEAVING(holder) || victims.some((victim) => victim === holder)

/** The fewest tasks whose going leaves the seat its cards. Half of one card and half of another would not. */
function cardVictims(
  seat: Seat,
  host: Host,
  candidates: Booking[],
  rules: VictimRules,
): Booking[] | undefined {
  const { cards } = seat.job.demand
  const { classOf = () => 0, mayTake = () => true } = rules
  const worst = (victims: Booking[]) => Math.max(...victims.map(classOf))
  let taken: Booking[] = []

  while (cards && !host.cards.hold(cards, goneWith(taken))) {
    const options = host.cards.slots.flatMap((slot) => {
      const victims = [...taken]
      const onCard = candidates
        .filter((booking) => slot.bookings.has(booking) && !taken.includes(booking))
        .sort((a, b) => classOf(a) - classOf(b) || slot.partOf(b) - slot.partOf(a) || rules.compare(a, b))
      for (const booking of onCard)
        if (!slot.holds(cards, goneWith(victims)) && mayTake(booking, victims)) victims.push(booking)
      const [first] = victims.slice(taken.length)
      return first && slot.holds(cards, goneWith(victims)) ? { victims, first } : []
    })
    const [best] = options.sort(
      (a, b) =>
        worst(a.victims) - worst(b.victims) ||
        a.victims.length - b.victims.length ||
        rules.compare(a.first, b.first),
    )
    if (!best) return undefined
    taken = best.victims
  }
  return taken
}

/** Tasks whose going lets the seat's task start on `host`, or undefined if none would. */
export function victimsFor(
  { seat, host }: { seat: Seat; host: Host },
  deficit: Resources,
  candidates: Booking[],
  rules: VictimRules,
): Booking[] | undefined {
  const certain = cardVictims(seat, host, candidates, rules)
  const victims = certain && fewestVictims(deficit, candidates, rules, certain)
  if (!victims) return undefined
  // Then, while a rate does not fit, whoever takes most of it.
  for (;;) {
    const reason = host.hindrance(seat, goneWith(victims))
    if (!reason) return victims
    if (reason.code !== 'trafficFull') return undefined
    const held = (booking: Booking) => rateHeld(booking, reason.params.resource)
    const next = candidates
      .filter((booking) => held(booking) > 0 && !victims.includes(booking))
      .sort((a, b) => held(b) - held(a) || rules.compare(a, b))
      .find((booking) => rules.mayTake?.(booking, victims) ?? true)
    if (!next) return undefined
    victims.push(next)
  }
}
