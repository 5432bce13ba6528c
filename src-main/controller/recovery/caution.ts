import type { Cancel } from '../../model/clock'
import { notice, type WaitingReason } from '../../model/notices'
import type { Lab } from '../lab'

/** For nodes that are slow to answer once one has, and for a network that is not up yet at boot. */
const PATIENCE_MS = { rest: 3000, first: 60_000 }
const LOOK_MS = 50

/**
 * A station may have been taken over while its machine was off, and its own node would be the last to know.
 * So at first it starts nothing, until other nodes have had the chance to refuse it.
 */
export class Caution {
  hold: WaitingReason | undefined
  private cancelLook: Cancel = () => {}

  constructor(private readonly lab: Lab) {}

  /** Call with the nodes loaded. */
  open(): void {
    const { clock, host } = this.lab.context
    if (host.station) this.look(host.station.node, clock.now() + PATIENCE_MS.first)
  }

  close(): void {
    this.cancelLook()
  }

  private look(own: string, deadline: number): void {
    const { fleet, jobs, context } = this.lab
    const now = context.clock.now()
    const others = fleet.all().filter(({ record }) => record.name !== own && !record.lost)
    const answering = others.filter(({ executor }) => executor).length
    const until = answering > 0 ? Math.min(deadline, now + PATIENCE_MS.rest) : deadline
    const isOver = answering === others.length || now >= until
    this.hold = isOver ? undefined : notice('askingNodes', {})
    if (isOver) jobs.offerAll()
    else this.cancelLook = context.clock.after(LOOK_MS, () => this.look(own, until))
  }
}
