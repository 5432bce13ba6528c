import { offerOf, type LabNode, type Reading } from '../../model/node'
import { addTo, coverage, fits, mapResources, noResources, type Resources } from '../../model/resources'
import type { Booking, Claim } from '../state'
import { offerLostTo, smoothedOutsideUse } from './outside-use'

/** One busy thread can read as 1.01 CPUs, which must not cost a whole task its place. */
const CPU_NOISE = 1.1

/** A task counts at the larger of its request and its use, so a slow starter keeps its room. */
function heldBy({ request, usage, state }: Booking): Resources {
  const cpuMilli = usage?.cpuMilli ?? 0
  return {
    cpuMilli: state === 'paused' ? 0 : cpuMilli > request.cpuMilli * CPU_NOISE ? cpuMilli : request.cpuMilli,
    memoryMiB: Math.max(request.memoryMiB, usage?.memoryMiB ?? 0),
    gpus: request.gpus,
  }
}

/** A node, as room for tasks. */
export class Host {
  ready = false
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
  private outsideUse = noResources()

  constructor(public node: LabNode) {
    this.update(node)
  }

  get label(): string {
    return this.node.settings.label ?? ''
  }

  update(node: LabNode): void {
    this.node = node
    this.offer = offerOf(node)
    this.outside = offerLostTo(this.outsideUse, node)
    this.free = mapResources((kind) => this.offer[kind] - this.outside[kind] - this.booked[kind])
  }

  observe(reading: Reading): void {
    this.outsideUse = smoothedOutsideUse(this.outsideUse, reading)
    this.update(this.node)
  }

  book(booking: Booking, sign: 1 | -1): void {
    if (sign > 0) booking.held = heldBy(booking)
    this.bookings[sign > 0 ? 'add' : 'delete'](booking)
    addTo(this.booked, booking.held, sign)
    addTo(this.free, booking.held, -sign)
    if (booking.state === 'leaving') addTo(this.leaving, booking.held, sign)
  }

  /** Before a new ledger counts the bookings in again. */
  clear(): void {
    this.claims = []
    for (const booking of this.bookings) this.book(booking, -1)
  }

  /** Whether `need` would fit if none of Labyard's tasks were there. */
  couldHold(need: Resources): boolean {
    return fits(
      need,
      mapResources((kind) => this.offer[kind] - this.outside[kind]),
    )
  }

  coverage(need: Resources): number {
    return coverage(need, this.free)
  }
}
