import { outsideOn, partOfCard, suits, type Card, type CardReading, type CardRequest } from '../../model/gpu'
import type { Booking, Claim } from '../state'
import type { Mix } from './mix'
import { Smoothed } from './smoothed'

/** Tasks and claims that are to be left out of account. */
export type Gone = (holder: Booking | Claim) => boolean
export const NONE: Gone = () => false
export const ALL: Gone = () => true
export const LEAVING: Gone = (holder) => 'state' in holder && holder.state === 'leaving'
const CLAIMS: Gone = (holder) => 'firm' in holder
const IDLE_MIB = 64
/** What is free of a shared card is lost to tasks that need a whole one, so this much of it counts as waste. */
const BROKEN_WEIGHT = 0.1

/** A share counts at the larger of what it asked for and what it uses. */
function memoryOn(card: Card, { seat, usage }: Pick<Booking, 'seat' | 'usage'>): number {
  const asked = seat.job.demand.cards?.memoryMiB
  return asked === undefined ? card.memoryMiB : Math.max(asked, usage?.gpuMemoryMiB ?? 0)
}

/** One card, as room for tasks. */
export class Slot {
  /** Undefined until it has been read. */
  reading: CardReading | undefined
  /** The part of it that nothing holds. It is never less than what could really be had. */
  room = 0
  /** Its free memory when `room` was counted, claims aside. */
  spareMiB = 0
  readonly bookings = new Set<Booking>()
  readonly claims = new Set<Claim>()
  private readonly outside = new Smoothed()
  private readonly computing = new Smoothed()

  constructor(public card: Card) {}

  get isUsable(): boolean {
    return this.reading?.problem === null
  }

  /** Someone computes on it outside Labyard, or did a moment ago. */
  get isTaken(): boolean {
    return this.computing.value > 0
  }

  get outsideMiB(): number {
    return this.outside.value
  }

  countRoom(): number {
    let room = this.isUsable ? 1 - (this.isTaken ? partOfCard(this.outsideMiB, this.card.memoryMiB) : 0) : 0
    for (const booking of this.bookings) room -= this.partOf(booking)
    this.spareMiB = Math.max(0, this.freeMiB(CLAIMS))
    return (this.room = Math.max(0, room))
  }

  partOf(booking: Booking): number {
    return partOfCard(memoryOn(this.card, booking), this.card.memoryMiB)
  }

  observe(reading: CardReading | undefined, how: 'add' | 'raise'): void {
    this.reading = reading
    if (!reading) return
    const holders = [...this.bookings].map(({ attemptId }) => attemptId)
    const { memoryMiB, computes } = outsideOn(reading, (attemptId) => holders.includes(attemptId))
    this.outside[how](memoryMiB)
    this.computing[how](Number(computes))
  }

  freeMiB(gone = NONE): number {
    let free = this.card.memoryMiB - this.outsideMiB
    for (const holders of [this.bookings, this.claims])
      for (const holder of holders) if (!gone(holder)) free -= memoryOn(this.card, holder)
    return free
  }

  holds(request: CardRequest, gone = NONE): boolean {
    if (!this.isUsable || !suits(this.card, request)) return false
    const isEmpty =
      !this.isTaken &&
      (this.bookings.size + this.claims.size === 0 || [...this.bookings, ...this.claims].every(gone))
    if (request.memoryMiB === undefined || (this.reading?.exclusive && !isEmpty)) return isEmpty
    // An idle card shows a few MiB in use, which must not keep a share from having all of it.
    return this.freeMiB(gone) >= request.memoryMiB || (isEmpty && this.outsideMiB < IDLE_MIB)
  }
}

/** A node's cards. */
export class Cards {
  slots: Slot[] = []

  constructor(private readonly mix: Mix) {}

  /** Call after any change. */
  countRoom(): number {
    return this.slots.reduce((sum, slot) => sum + slot.countRoom(), 0)
  }

  update(cards: Card[], bookings: Iterable<Booking>): void {
    this.slots = cards.map((card) =>
      Object.assign(this.slots.find((slot) => slot.card.uuid === card.uuid) ?? new Slot(card), { card }),
    )
    // A card may have been away for a while.
    for (const booking of bookings) this.book(booking, 1)
  }

  observe(readings: CardReading[], how: 'add' | 'raise'): void {
    for (const slot of this.slots)
      slot.observe(
        readings.find(({ uuid }) => uuid === slot.card.uuid),
        how,
      )
  }

  slotsOf({ cards = [] }: Booking | Claim): Slot[] {
    return this.slots.filter(({ card }) => cards.includes(card.uuid))
  }

  book(booking: Booking, sign: 1 | -1): void {
    for (const { bookings } of this.slotsOf(booking)) bookings[sign > 0 ? 'add' : 'delete'](booking)
  }

  promise(claim: Claim, sign: 1 | -1): void {
    for (const { claims } of this.slotsOf(claim)) claims[sign > 0 ? 'add' : 'delete'](claim)
  }

  /** Whether there are such cards at all, busy or not. */
  offers(request: CardRequest): boolean {
    return this.slots.filter(({ card }) => suits(card, request)).length >= request.count
  }

  hold(request: CardRequest, gone = NONE): boolean {
    let found = 0
    for (const slot of this.slots) if (slot.holds(request, gone) && ++found >= request.count) return true
    return false
  }

  /** How much more of the card would go to waste with such a share on it. */
  wasteAdded({ card, room, spareMiB }: Slot, memoryMiB: number): number {
    const leftovers = this.mix.leftoversOn(card.memoryMiB)
    const wasteIn = (freeMiB: number) =>
      leftovers.within(freeMiB) + (BROKEN_WEIGHT * freeMiB) / card.memoryMiB
    return wasteIn(Math.max(0, spareMiB - memoryMiB)) - (room < 1 ? wasteIn(spareMiB) : 0)
  }

  /** The card that a share would be given, judged quickly by room alone. */
  leastWasteful(request: CardRequest): Slot | undefined {
    const { memoryMiB = 0 } = request
    let [best, least] = [undefined as Slot | undefined, Infinity]
    for (const slot of this.slots) {
      if ((slot.room < 1 && slot.spareMiB < memoryMiB) || !slot.isUsable || !suits(slot.card, request))
        continue
      const waste = this.wasteAdded(slot, memoryMiB)
      if (waste < least) [best, least] = [slot, waste]
    }
    return best
  }

  /**
   * A share goes to the card on which it wastes least, but beside outside work only if
   * it must. Whole cards are of one model if they can be, the smallest that will do, and those without a desktop.
   */
  choose(request: CardRequest | undefined, gone = NONE): string[] {
    if (!request) return []
    const open = this.slots.filter((slot) => slot.holds(request, gone))
    const lacksMatches = (slot: Slot) =>
      Number(open.filter(({ card }) => card.model === slot.card.model).length < request.count)
    const order = (a: Slot, b: Slot) =>
      request.memoryMiB === undefined
        ? lacksMatches(a) - lacksMatches(b) ||
          a.card.memoryMiB - b.card.memoryMiB ||
          a.card.model.localeCompare(b.card.model) ||
          b.freeMiB(gone) - a.freeMiB(gone)
        : Number(a.isTaken) - Number(b.isTaken) ||
          (gone === NONE
            ? this.wasteAdded(a, request.memoryMiB) - this.wasteAdded(b, request.memoryMiB)
            : 0) ||
          a.freeMiB(gone) - b.freeMiB(gone)
    return open
      .sort(order)
      .slice(0, request.count)
      .sort((a, b) => a.card.index - b.card.index)
      .map(({ card }) => card.uuid)
  }
}
