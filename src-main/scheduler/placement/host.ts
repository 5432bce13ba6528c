import type { CardReading } from '../../model/gpu'
import { known } from '../../model/known'
import { offerOf, type LabNode } from '../../model/node'
import { notice, type Notice, type WaitingReason } from '../../model/notices'
import { READING_NOISE, type Reading, type TaskUsage } from '../../model/reading'
import { addTo, coverage, fits, mapResources, noResources, type Resources } from '../../model/resources'
import type { Booking, Claim, Seat } from '../state'
import { ALL, Cards, type Gone } from './cards'
import type { Mix } from './mix'
import { OutsideUse } from './outside-use'
import { Smoothed } from './smoothed'
import { hasTraffic, Traffic } from './traffic'
import { Waste } from './waste'

/** A node, as room for tasks. */
export class Host {
  /** It takes new tasks. */
  ready = false
  /** Its paused tasks can be resumed, even while it takes no new ones. */
  reachable = false
  closedBy: Notice | undefined
  offer = noResources()
  /** The part of the offer that outside use takes away. */
  outside = noResources()
  readonly booked = noResources()
  /** The part of `booked` that warned tasks hold. */
  readonly leaving = noResources()
  /** Below zero when tasks or outside work have grown past the offer. */
  free = noResources()
  claims: Claim[] = []
  readonly bookings = new Set<Booking>()
  readonly cards: Cards
  readonly waste: Waste
  readonly traffic: Traffic
  readonly outsideUse = new OutsideUse()
  /** Call after a change to `free` or `reachable`. */
  onRoomChanged = (): void => {}
  private freeDiskMiB = Infinity
  /** What its tasks were measured to use. */
  private readonly used = noResources()

  constructor(
    public node: LabNode,
    mix: Mix,
  ) {
    this.cards = new Cards(mix)
    this.waste = new Waste(this, mix)
    this.traffic = new Traffic(this)
    this.update(node)
  }

  get label(): string {
    return this.node.settings.label ?? ''
  }

  get pressure(): 'cpuMilli' | 'memoryMiB' | undefined {
    return this.outsideUse.pressure(this.node, this.used)
  }

  update(node: LabNode): void {
    this.node = node
    this.offer = offerOf(node)
    this.waste.forget(true)
    this.cards.update(node.machine.cards, this.bookings)
    this.outside = this.outsideUse.offerLost(node)
    this.free = mapResources((kind) => this.offer[kind] - this.outside[kind] - this.booked[kind])
    this.countCards()
  }

  observe(reading: Reading): void {
    this.freeDiskMiB = reading.disk?.freeMiB ?? Infinity
    this.outsideUse.observe(reading)
    this.traffic.observe(reading)
    this.cards.observe(reading.cards, 'add')
    this.update(this.node)
  }

  observeUse(booking: Booking, usage: TaskUsage): void {
    this.book(booking, -1)
    booking.usage = usage
    if (!booking.recentUse) {
      booking.recentUse = { cpuMilli: new Smoothed(), memoryMiB: new Smoothed() }
      booking.recentUse.cpuMilli.add(
        Math.min(booking.held.cpuMilli, booking.seat.job.demand.expected?.cpuMilli ?? 0),
      )
    }
    for (const kind of ['cpuMilli', 'memoryMiB'] as const) booking.recentUse[kind].add(usage[kind])
    this.book(booking, 1)
  }

  recheckCards(booking: Booking, cards: CardReading[]): boolean {
    this.cards.observe(cards, 'raise')
    this.countCards()
    const [slots, request] = [this.cards.slotsOf(booking), known(booking.seat.job.demand.cards)]
    return (
      slots.length === request.count &&
      slots.every((slot) => slot.holds(request, (other) => other === booking))
    )
  }

  book(booking: Booking, sign: 1 | -1): void {
    if (sign > 0) booking.held = this.heldBy(booking)
    this.bookings[sign > 0 ? 'add' : 'delete'](booking)
    addTo(this.booked, booking.held, sign)
    addTo(this.free, booking.held, -sign)
    if (booking.state === 'leaving') addTo(this.leaving, booking.held, sign)
    if (booking.usage) {
      this.used.cpuMilli += sign * (booking.state === 'paused' ? 0 : booking.usage.cpuMilli)
      this.used.memoryMiB += sign * booking.usage.memoryMiB
    }
    if (booking.cards.length === 0) return this.noteRoom()
    this.cards.book(booking, sign)
    this.countCards()
  }

  /** Before a new ledger counts the bookings in again. */
  clear(): void {
    for (const claim of this.claims.splice(0)) this.cards.promise(claim, -1)
    for (const booking of this.bookings) this.book(booking, -1)
  }

  /** Whether the task could ever run here, however busy the node is now. */
  isLargeEnough({ need, job: { demand } }: Seat): boolean {
    return fits(need, this.offer) && (!demand.cards || this.cards.offers(demand.cards))
  }

  /** Whether the task would start if none of Labyard's were there. */
  couldHold(seat: Seat): boolean {
    const room = mapResources((kind) => this.offer[kind] - (kind === 'gpus' ? 0 : this.outside[kind]))
    return fits(seat.need, room) && this.hasCardsFor(seat, ALL) && !this.hindrance(seat, ALL)
  }

  /** Amounts cannot tell two half-used cards from a free one. */
  hasCardsFor({ job: { demand }, paused }: Seat, gone?: Gone): boolean {
    return !demand.cards || paused !== undefined || this.cards.hold(demand.cards, gone)
  }

  /** What keeps a new task away whatever CPUs, memory and cards are free. */
  hindrance({ job: { demand }, paused }: Seat, gone?: Gone): WaitingReason | undefined {
    if (paused) return undefined
    if (demand.avoids?.includes(this.node.id)) return notice('failingThere', { node: this.node.name })
    if (demand.diskMiB && demand.diskMiB > this.freeDiskMiB)
      return notice('lacksDiskSpace', { node: this.node.name, neededMiB: demand.diskMiB })
    return hasTraffic(demand) ? this.traffic.hindrance(demand, gone) : undefined
  }

  coverage(need: Resources): number {
    return coverage(need, this.free)
  }

  /**
   * A task counts at the larger of its request and its use, so a slow starter keeps its room. Until it has been
   * measured, its use is that of its earlier runs.
   */
  private heldBy(booking: Booking): Resources {
    const { request, recentUse, seat, state, cards } = booking
    const cpuMilli =
      recentUse?.cpuMilli.value ?? Math.min(seat.job.demand.expected?.cpuMilli ?? 0, this.offer.cpuMilli)
    return {
      cpuMilli:
        state === 'paused' || request.cpuMilli === 0
          ? 0
          : cpuMilli > request.cpuMilli * READING_NOISE
            ? cpuMilli
            : request.cpuMilli,
      memoryMiB: Math.max(request.memoryMiB, recentUse?.memoryMiB.value ?? 0),
      gpus:
        cards.length === 0
          ? 0
          : this.cards.slotsOf(booking).reduce((sum, slot) => sum + slot.partOf(booking), 0),
    }
  }

  private countCards(): void {
    this.free.gpus = this.cards.countRoom()
    this.outside.gpus = Math.max(0, this.offer.gpus - this.booked.gpus - this.free.gpus)
    this.noteRoom()
  }

  private noteRoom(): void {
    this.waste.forget()
    this.onRoomChanged()
  }
}
