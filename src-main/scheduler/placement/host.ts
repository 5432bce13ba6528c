import { offerOf, type LabNode, type Reading } from '../../model/node'
import { addTo, mapResources, noResources, type Resources } from '../../model/resources'
import { offerLostTo, smoothedOutsideUse } from './outside-use'

/** A node, as room for tasks. */
export class Host {
  ready = false
  offer = noResources()
  /** The part of the offer that outside use takes away. */
  outside = noResources()
  readonly booked = noResources()
  /** Below zero when tasks or outside work have grown past the offer. */
  free = noResources()
  private outsideUse = noResources()

  constructor(public node: LabNode) {
    this.update(node)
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

  book(amount: Resources, times: 1 | -1): void {
    addTo(this.booked, amount, times)
    addTo(this.free, amount, -times)
  }
}
