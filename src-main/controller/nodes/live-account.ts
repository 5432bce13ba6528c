import type { Cancel } from '../../model/clock'
import { shutsOut, type Enrolment } from '../../model/enrolment'
import { enrolledRoot } from '../../model/node'
import { NEEDS_THE_ADMIN } from '../../model/node-notices'
import { notice, Refusal, type Notice } from '../../model/notices'
import type { AccountReading } from '../../model/reading'
import type { Executor } from '../../nodes/executor'
import type { Context } from '../context'
import type { Account } from './account'
import { AccountPolling } from './account-polling'
import { isDiskFull, RETRY_MS, UNHEALTHY_MS } from './condition'
import type { LiveNode } from './live-node'
import type { TaskKeeper } from './polling'

/** A login that hangs keeps its node from work no longer than this. */
const FIRST_TRY_MS = 15_000

/** Keeps a member's own account connected for as long as its node is. What goes wrong in it stays in it. */
export class LiveAccount implements Account {
  executor: Executor | undefined
  reading: AccountReading | undefined
  strays: string[] = []
  /** Since its node was last connected. One that is new to a connected node holds nothing up. */
  isTried: boolean
  private problem: Notice | null = null
  private polling: AccountPolling | undefined
  private isOpen = false
  private diskFull = false
  private retryDelay = RETRY_MS.first
  private unhealthyUntil = 0
  private cancelWait: Cancel = () => {}

  constructor(
    readonly node: LiveNode,
    public enrolment: Enrolment,
    private readonly context: Context,
    private readonly tasks: TaskKeeper,
  ) {
    this.isTried = node.executor !== undefined
  }

  get member(): string {
    return this.enrolment.member
  }

  get user(): string {
    return this.enrolment.user
  }

  get home(): string {
    return this.enrolment.home
  }

  get root(): string {
    return enrolledRoot(this.node.record.id, this.enrolment)
  }

  /** Only its member can mend that, so it is not tried again until they say so. */
  get isRefused(): boolean {
    return this.problem?.code === 'accountRefuses'
  }

  get trouble(): Notice | null {
    if (this.problem) return this.problem
    if (!this.executor) return this.node.executor ? notice('connecting', {}) : null
    return this.diskFull
      ? notice('diskFull', { freeMiB: this.reading?.disk?.freeMiB ?? 0, folder: this.root })
      : null
  }

  open(): void {
    this.isOpen = true
    if (this.isRefused) this.isTried = true
    else this.connect()
  }

  close(): void {
    this.hangUp()
    this.isOpen = this.isTried = false
    this.retryDelay = RETRY_MS.first
    if (!this.isRefused) this.problem = null
  }

  /** Its member has just shown that it works. Resolves when that try has succeeded or failed. */
  async renew(): Promise<void> {
    this.problem = null
    if (this.isOpen && !this.polling) this.connect()
    await this.polling?.started
  }

  /** It stays unconnected until it is renewed, or its node returns. */
  disconnect(problem: Notice | null): void {
    this.hangUp()
    this.isTried = this.isOpen
    this.problem = problem
    this.publish()
  }

  /** An idle account costs its node nothing. */
  poll(): Promise<void> | undefined {
    const { polling, reading } = this
    const hasWork = this.tasks.in(this).size + this.strays.length > 0 || polling?.hasNews
    if (hasWork || this.trouble || !reading || this.context.recovery.awaits(this)) return polling?.pollNow()
    this.reading = { ...reading, tasks: {}, tasksCpuMilli: 0, pids: {} }
    return undefined
  }

  async connected(): Promise<Executor> {
    await this.node.connected()
    if (!this.executor && !this.problem) await this.polling?.started
    if (this.executor) return this.executor
    const why = this.problem ?? notice('connecting', {})
    throw new Refusal('accountAway', { account: this.user, node: this.node.record.name, why })
  }

  markUnhealthy(problem: Notice, milliseconds = UNHEALTHY_MS): void {
    if (!this.polling) return
    this.problem = problem
    this.unhealthyUntil = this.context.clock.now() + milliseconds
    this.publish()
  }

  private connect(): void {
    this.hangUp()
    this.polling = new AccountPolling(this.context, this, this.tasks, {
      onPolled: (...result) => this.onPolled(...result),
      onOverdue: () => this.markUnhealthy(notice('notAnswering', {}), 0),
      onFailed: (problem) => this.retryLater(problem),
    })
    this.cancelWait = this.context.clock.after(FIRST_TRY_MS, () => {
      this.isTried = true
      this.markUnhealthy(notice('notAnswering', {}), 0)
    })
  }

  private hangUp(): void {
    this.cancelWait()
    this.polling?.stop()
    this.polling = this.executor = this.reading = undefined
    this.strays = []
  }

  private onPolled(executor: Executor, reading: AccountReading, strays: string[]): void {
    const { clock, recovery } = this.context
    const [wasConnected, before] = [this.executor !== undefined, this.trouble]
    this.cancelWait()
    if (!wasConnected || clock.now() >= this.unhealthyUntil) this.problem = null
    // One that breaks as soon as it has answered must not be dialled every second.
    if (wasConnected) this.retryDelay = RETRY_MS.first
    Object.assign(this, { executor, reading, isTried: true })
    this.strays = recovery.isHolding ? [] : strays
    this.diskFull = isDiskFull(reading.disk, this.diskFull)
    if (!wasConnected || before?.code !== this.trouble?.code) this.publish()
  }

  private retryLater(problem: Notice): void {
    this.disconnect(shutsOut(problem) ? notice('accountRefuses', { account: this.user }) : problem)
    if (NEEDS_THE_ADMIN.includes(problem.code)) return
    if (problem.code === 'sentGarbage') this.retryDelay = RETRY_MS.longest
    this.cancelWait = this.context.clock.after(this.retryDelay, () => this.connect())
    this.retryDelay = Math.min(RETRY_MS.longest, this.retryDelay * 2)
  }

  private publish(): void {
    this.node.publish()
    this.context.changes.note('jobs')
    this.context.changes.note('members')
  }
}
