import type { Cancel } from '../../model/clock'
import type { GpuReading } from '../../model/gpu'
import { needsCode } from '../../model/login'
import type { LabNode, NodeState } from '../../model/node'
import { NEEDS_THE_ADMIN } from '../../model/node-notices'
import type { Reading } from '../../model/reading'
import { notice, Refusal, type Notice } from '../../model/notices'
import type { Executor } from '../../nodes/executor'
import type { Context } from '../context'
import { Accounts } from './accounts'
import { conditionOf, isDiskFull, ownersClaim, RETRY_MS, UNHEALTHY_MS, type Condition } from './condition'
import { Polling, type TaskKeeper } from './polling'

/** After a wake: how long a connection has to show that it lives, and how long the network may take to come up. */
const WAKE_MS = { proof: 1500, network: 15_000 }

/** Keeps one node connected and polled. No node ever waits for another. */
export class LiveNode {
  /** Set only once the node's tasks have been reconciled. */
  executor: Executor | undefined
  reading: Reading | undefined
  /** Why it does not answer, or what last went wrong in talking to it. */
  problem: Notice | null = notice('connecting', {})
  unreachableSince: number | null
  readonly accounts: Accounts
  /** Nothing new starts while the admin's change to the node is carried out. */
  private held = false
  private diskFull = false
  private closed = false
  private awaitsFirstTry = false
  private connecting: Promise<void> = Promise.resolve()
  private retryDelay = RETRY_MS.first
  private unhealthyUntil = 0
  private answeredAt = 0
  private wokenAt = -Infinity
  private polling: Polling | undefined
  /** The wait for the next try, or for a sign of life. */
  private cancelWait: Cancel = () => {}

  constructor(
    public record: LabNode,
    private readonly context: Context,
    private readonly tasks: TaskKeeper,
  ) {
    this.unreachableSince = context.clock.now()
    this.accounts = new Accounts(this, context, tasks)
  }

  get state(): NodeState {
    const { condition } = this
    return !condition ? 'unreachable' : this.held ? 'draining' : condition.state
  }

  get problems(): Notice[] {
    return this.condition?.problems ?? (this.problem ? [this.problem] : [])
  }

  private get condition(): Condition | undefined {
    const { record, reading, diskFull, context } = this
    if (!this.executor || !reading) return undefined
    const [blame, tasks] = [
      context.failures.blameOn(record.id),
      context.scheduler.host(record.id).bookings.size,
    ]
    return conditionOf(record, context.clock.now(), {
      fault: this.problem,
      reading,
      diskFull,
      blame,
      tasks,
    })
  }

  private get isRetrying(): boolean {
    return !this.executor && !NEEDS_THE_ADMIN.includes(this.problem?.code ?? 'connecting')
  }

  save(record: LabNode): void {
    this.record = record
    this.context.store.saveNode(record)
    this.context.scheduler.setNode(record)
    this.accounts.followRecord()
    this.context.changes.note('offers')
    this.publish()
  }

  /** Resolves when this try has succeeded or failed. */
  connect(): Promise<void> {
    if (this.closed) return Promise.resolve()
    const obstacle = this.record.lost ? notice('declaredLost', {}) : this.context.authority.refusal
    this.disconnect(obstacle ?? this.problem ?? notice('connecting', {}))
    if (!obstacle) this.tryConnection()
    return this.connecting
  }

  connectAfter(milliseconds: number): void {
    if (milliseconds === 0) return void this.connect()
    this.awaitsFirstTry = true
    this.cancelWait = this.context.clock.after(milliseconds, () => void this.connect())
  }

  /** Tries it now if it does not answer. After a sleep, a connection that is broken still looks alive. */
  retry(hasSlept: boolean): void {
    const { clock } = this.context
    this.wokenAt = clock.now()
    this.retryDelay = RETRY_MS.first
    if (this.held) return
    if (this.isRetrying) return void this.connect()
    if (!this.executor || !(hasSlept || this.problem?.code === 'notAnswering')) return
    this.markUnhealthy(notice('notAnswering', {}), 0)
    this.polling?.pollNow()
    // A login that only a person can repeat is worth waiting for.
    if (needsCode(this.record)) return
    this.cancelWait()
    this.cancelWait = clock.after(WAKE_MS.proof, () => {
      this.disconnect(notice('connecting', {}))
      void this.connect()
    })
  }

  disconnect(problem: Notice): void {
    this.hangUp()
    this.executor = undefined
    this.problem = problem
    this.unreachableSince ??= this.answeredAt
    this.publish()
  }

  close(): void {
    this.closed = true
    this.hangUp()
    this.executor = undefined
  }

  /** Waits out a connection that is being made, so that a request just after start-up or a node's return is not refused. */
  async connected(): Promise<Executor> {
    if (this.awaitsFirstTry) void this.connect()
    if (this.problem?.code === 'connecting' || this.polling?.executor) await this.connecting
    if (!this.executor)
      throw new Refusal(this.record.lost ? 'nodeIsLost' : 'nodeNotConnected', { name: this.record.name })
    return this.executor
  }

  async whileHeld<T>(work: () => Promise<T>): Promise<T> {
    if (this.held) throw new Refusal('nodeChanging', { name: this.record.name })
    this.held = true
    this.publish()
    try {
      return await work()
    } finally {
      this.held = false
      this.publish()
    }
  }

  /** Nothing new starts until a reading comes after `milliseconds`. */
  markUnhealthy(problem: Notice, milliseconds = UNHEALTHY_MS): void {
    if (!this.executor) return
    this.problem = problem
    this.unhealthyUntil = this.context.clock.now() + milliseconds
    this.publish()
  }

  noteGpus(gpus: GpuReading): void {
    this.reading &&= { ...this.reading, ...gpus }
    this.publish()
  }

  /** Acts on whatever has changed in the node's condition. */
  publish(isOnlyReading = false): void {
    if (this.closed) return
    const { record, context, condition } = this
    const { areTried } = this.accounts
    context.scheduler.setReady(record.id, !this.held && areTried && condition?.takesWork === true, {
      reachable: this.executor !== undefined,
      closedBy: condition?.problems[0] ?? this.problem ?? (areTried ? undefined : notice('connecting', {})),
    })
    // By the time that an unreachable node returns, its owner may have gone home.
    if (this.executor && ownersClaim(record, context.clock.now())) this.tasks.moveRestartable(this)
    context.schedule()
    if (isOnlyReading) context.changes.noteReading()
    else context.changes.note('nodes')
  }

  private tryConnection(): void {
    const polling = (this.polling = new Polling(this.context, this, this.tasks, {
      onPolled: (...result) => this.onPolled(...result),
      onOverdue: () => this.markUnhealthy(notice('notAnswering', {}), 0),
      onFailed: (problem) => this.retryLater(problem),
    }))
    this.connecting = polling.started
  }

  private hangUp(): void {
    this.awaitsFirstTry = false
    this.cancelWait()
    this.polling?.stop()
    this.polling = undefined
    this.accounts.close()
  }

  private onPolled(executor: Executor, reading: Reading, strays: string[]): void {
    const wasWell = this.executor !== undefined && this.problem === null
    this.cancelWait()
    this.answeredAt = this.context.clock.now()
    // During a hold, they may yet turn out to be some job's.
    this.accounts.own.strays = this.context.recovery.isHolding ? [] : strays
    if (!this.executor || this.context.clock.now() >= this.unhealthyUntil) this.problem = null
    this.executor = executor
    this.reading = reading
    this.unreachableSince = null
    this.retryDelay = RETRY_MS.first
    this.diskFull = isDiskFull(reading.disk, this.diskFull)
    const { machine } = reading
    if (JSON.stringify(machine) !== JSON.stringify(this.record.machine))
      this.save({ ...this.record, machine })
    this.context.scheduler.observe(this.record.id, reading)
    this.tasks.onReading(this, reading)
    this.publish(wasWell)
  }

  private retryLater(problem: Notice): void {
    this.disconnect(problem)
    if (!this.isRetrying) return
    const { clock } = this.context
    // Each flood costs the controller time that other nodes need.
    if (problem.code === 'sentGarbage') this.retryDelay = RETRY_MS.longest
    this.cancelWait = clock.after(this.retryDelay, () => void this.connect())
    if (clock.now() - this.wokenAt > WAKE_MS.network)
      this.retryDelay = Math.min(RETRY_MS.longest, this.retryDelay * 2)
  }
}
