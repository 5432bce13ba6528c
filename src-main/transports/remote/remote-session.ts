import type { Duplex } from 'node:stream'
import { setTimeout as sleep } from 'node:timers/promises'
import { TOPICS, type LabEvent, type Outcome, type Transport } from '../../contract/api'
import type { Session } from '../../controller/controller'
import { notice, problemOf, type Notice } from '../../model/notices'
import { transportOver } from '../stream-rpc'
import type { Line, SpareLine } from './spare-line'

const RETRY_MS = { first: 500, longest: 10_000 }
/** These change nothing, and scripts leave them running for hours. So they outlast a broken link, by this long. */
const PATIENT = { methods: ['jobs.wait', 'jobs.log'], ms: 10 * 60_000 }
/** What these begin lasts until their channel closes. */
const TRANSFERS = ['uploads.open', 'downloads.open']

export interface Gate {
  readonly spare: SpareLine
  enter(): Promise<Duplex>
  /** Another try would not help. */
  readonly isShut: boolean
  away(why: Notice): Notice
}

/** One client's channel to a controller on another machine, which is opened again whenever it breaks. */
export class RemoteSession implements Session {
  private readonly listeners = new Set<(event: LabEvent) => void>()
  private line: Promise<Line> | undefined
  private timer: NodeJS.Timeout | undefined
  private delay = RETRY_MS.first
  /** Undefined until it has first been open. */
  private brokenAt: number | undefined
  private hasMissed = false
  private isSubscribed = false
  private hasTransfers = false
  private callsUnderWay = 0
  private isClosed = false

  constructor(private readonly gate: Gate) {}

  request(method: string, input: unknown): Promise<Outcome> {
    this.hasTransfers ||= TRANSFERS.includes(method)
    this.callsUnderWay++
    return this.patiently(method, input).finally(() => this.callsUnderWay--)
  }

  onEvent(listener: (event: LabEvent) => void): () => void {
    this.listeners.add(listener)
    this.connected().catch(() => {})
    return () => this.listeners.delete(listener)
  }

  close(): void {
    if (this.isClosed) return
    this.isClosed = true
    clearTimeout(this.timer)
    // The controller forgets a client's waits, transfers and subscription only when its channel closes.
    const leavesNothing =
      this.callsUnderWay === 0 && !this.hasTransfers && this.listeners.size === 0 && !this.isSubscribed
    this.line
      ?.then((line) => {
        line.stream.off('close', this.onCut)
        if (leavesNothing) this.gate.spare.keep(line)
        else line.stream.destroy()
      })
      .catch(() => {})
    this.line = undefined
  }

  private get isOver(): boolean {
    return this.isClosed || this.gate.isShut
  }

  private async patiently(method: string, input: unknown): Promise<Outcome> {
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

  private async open(): Promise<Line> {
    const line = this.gate.spare.take() ?? (await this.openAfresh())
    if (this.isClosed) line.stream.destroy()
    line.stream.on('close', this.onCut)
    return line
  }

  private async openAfresh(): Promise<Line> {
    const stream = await this.gate.enter().catch((error: unknown) => {
      this.onBroken()
      throw error
    })
    return { stream, transport: transportOver(stream) }
  }

  private readonly onCut = (): void => {
    this.brokenAt = performance.now()
    this.onBroken()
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
