import type { Duplex } from 'node:stream'
import { setTimeout as sleep } from 'node:timers/promises'
import { TOPICS, type LabEvent, type Outcome, type Transport } from '../../contract/api'
import type { Session } from '../../controller/controller'
import { notice, problemOf, type Notice } from '../../model/notices'
import { transportOver } from '../stream-rpc'

const RETRY_MS = { first: 500, longest: 10_000 }
/** These change nothing, and scripts leave them running for hours. So they outlast a broken link, by this long. */
const PATIENT = { methods: ['jobs.wait', 'jobs.log'], ms: 10 * 60_000 }

export interface Gate {
  enter(): Promise<Duplex>
  /** Another try would not help. */
  readonly isShut: boolean
  away(why: Notice): Notice
}

/** One client's channel to a controller on another machine, which is opened again whenever it breaks. */
export class RemoteSession implements Session {
  private readonly listeners = new Set<(event: LabEvent) => void>()
  private line: Promise<{ stream: Duplex; transport: Transport }> | undefined
  private timer: NodeJS.Timeout | undefined
  private delay = RETRY_MS.first
  /** Undefined until it has first been open. */
  private brokenAt: number | undefined
  private hasMissed = false
  private isSubscribed = false
  private isClosed = false

  constructor(private readonly gate: Gate) {}

  async request(method: string, input: unknown): Promise<Outcome> {
    for (;;) {
      const outcome = await this.connected().then(
        (transport) => transport.request(method, input),
        (error: unknown) => ({ problem: problemOf(error) }),
      )
      if (!('problem' in outcome) || !['controllerGone', 'controllerAway'].includes(outcome.problem.code))
        return outcome
      const isCut = outcome.problem.code === 'controllerGone'
      const isRecent = isCut || performance.now() - (this.brokenAt ?? -Infinity) < PATIENT.ms
      if (!PATIENT.methods.includes(method) || !isRecent || this.isOver)
        return isCut ? { problem: this.gate.away(notice('linkBroke', {})) } : outcome
      await sleep(this.delay)
    }
  }

  onEvent(listener: (event: LabEvent) => void): () => void {
    this.listeners.add(listener)
    this.connected().catch(() => {})
    return () => this.listeners.delete(listener)
  }

  close(): void {
    this.isClosed = true
    clearTimeout(this.timer)
    this.line?.then(({ stream }) => stream.destroy()).catch(() => {})
  }

  private get isOver(): boolean {
    return this.isClosed || this.gate.isShut
  }

  private async connected(): Promise<Transport> {
    const { transport } = await (this.line ??= this.open())
    if (this.listeners.size > 0 && !this.isSubscribed) {
      const tell = (event: LabEvent) => this.listeners.forEach((listener) => listener(event))
      this.isSubscribed = true
      transport.onEvent(tell)
      if (this.hasMissed) tell({ type: 'changed', topics: TOPICS })
    }
    this.delay = RETRY_MS.first
    return transport
  }

  private async open(): Promise<{ stream: Duplex; transport: Transport }> {
    const stream = await this.gate.enter().catch((error: unknown) => {
      this.onBroken()
      throw error
    })
    if (this.isClosed) stream.destroy()
    stream.on('close', () => {
      this.brokenAt = performance.now()
      this.onBroken()
    })
    return { stream, transport: transportOver(stream) }
  }

  private onBroken(): void {
    Object.assign(this, { line: undefined, hasMissed: true, isSubscribed: false })
    clearTimeout(this.timer)
    // Only a session that listens is worth connecting unasked.
    if (this.listeners.size > 0 && !this.isOver)
      this.timer = setTimeout(() => {
        if (!this.isOver) this.connected().catch(() => {})
      }, this.delay).unref()
    this.delay = Math.min(2 * this.delay, RETRY_MS.longest)
  }
}
