import type { Cancel } from '../../model/clock'
import { notice, type WaitingReason } from '../../model/notices'
import type { Lab } from '../lab'

/** For nodes that are slow to answer once one has, and for a network that is not up yet at boot. */
const PATIENCE_MS = { rest: 3000, first: 60_000 }
const LOOK_MS = { atStart: 50, later: 1000 }

/**
 * A station may have been taken over while it was off or cut off, and its own node would be the last to know.
 * So it starts nothing until other nodes have had the chance to refuse it, nor while all that answer refuse its key.
 */
export class Caution {
  hold: WaitingReason | undefined
  private askingUntil = 0
  private cancelLook: Cancel = () => {}

  constructor(private readonly lab: Lab) {}

  /** Call with the nodes loaded. */
  open(): void {
    const { clock, host } = this.lab.context
    this.askingUntil = clock.now() + PATIENCE_MS.first
    if (host.station) this.look(host.station.node)
  }

  close(): void {
    this.cancelLook()
  }

  private look(own: string): void {
    const { fleet, jobs, context } = this.lab
    const now = context.clock.now()
    const others = fleet.all().filter(({ record }) => record.name !== own && !record.lost)
    const answering = others.filter(({ executor }) => executor).length
    const refusing = answering === 0 && others.find(({ problem }) => problem?.code === 'loginRefused')
    if (answering > 0) this.askingUntil = Math.min(this.askingUntil, now + PATIENCE_MS.rest)
    if (answering === others.length || now >= this.askingUntil) this.askingUntil = -Infinity
    const isAsking = now < this.askingUntil

    const before = this.hold
    this.hold = refusing
      ? notice('keyWithdrawn', { node: refusing.record.name })
      : isAsking
        ? notice('askingNodes', {})
        : undefined
    if (before?.code !== this.hold?.code) jobs.offerAll()
    this.cancelLook = context.clock.after(isAsking ? LOOK_MS.atStart : LOOK_MS.later, () => this.look(own))
  }
}
