import type { Cancel } from '../../model/clock'
import type { GpuReading } from '../../model/gpu'
import type { LabNode, NodeState } from '../../model/node'
import { NEEDS_THE_ADMIN } from '../../model/node-notices'
import type { Reading } from '../../model/reading'
import { notice, problemOf, Refusal, type Notice } from '../../model/notices'
import type { AttemptEnd, Executor } from '../../nodes/executor'
import type { Context } from '../context'
import { conditionOf, isDiskFull, ownersClaim, type Condition } from './condition'

const POLL_MS = 3000
/** How old a reading of the cards may be. One is also taken before each launch that needs them. */
const GPUS_AFTER_MS = { wanted: 0, watched: 8000, idle: 30_000 }
const OVERDUE_MS = 5000
const FIRST_RETRY_MS = 1000
const LONGEST_RETRY_MS = 30_000
const UNHEALTHY_MS = 30_000

/** The side of the controller that keeps track of tasks. */
export interface TaskKeeper {
  moveRestartable(node: LiveNode): void
  onEnded(node: LiveNode, end: AttemptEnd): void
  onAsked(node: LiveNode, attemptId: string): void
  onReading(node: LiveNode, reading: Reading): void
  reconcile(node: LiveNode, executor: Executor): Promise<void>
}

/** Keeps one node connected and polled. No node ever waits for another. */
export class LiveNode {
  /** Set only once the node's tasks have been reconciled. */
  executor: Executor | undefined
  reading: Reading | undefined
  /** Why it does not answer, or what last went wrong in talking to it. */
  problem: Notice | null = notice('connecting', {})
  unreachableSince: number | null
  /** Nothing new starts while the admin's change to the node is carried out. */
  private held = false
  private isReconciling = false
  private diskFull = false
  private closed = false
  private connecting: Promise<void> = Promise.resolve()
  private retryDelay = FIRST_RETRY_MS
  private unhealthyUntil = 0
  /** Ends the current connection, or the wait for the next one. */
  private hangUp: Cancel = () => {}

  constructor(
    public record: LabNode,
    private readonly context: Context,
    private readonly tasks: TaskKeeper,
  ) {
    this.unreachableSince = context.clock.now()
    context.scheduler.setNode(record)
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

  private get gpusAfterMs(): number {
    const { scheduler } = this.context
    const { booked, offer } = scheduler.host(this.record.id)
    const isWanted = scheduler.ledger
      .partitions()
      .some(({ root }) => root.wanted.gpus + root.claimed.gpus > 0)
    if (isWanted && booked.gpus < offer.gpus) return GPUS_AFTER_MS.wanted
    return booked.gpus > 0 || this.reading?.gpuProblem ? GPUS_AFTER_MS.watched : GPUS_AFTER_MS.idle
  }

  private get isRetrying(): boolean {
    return !this.executor && !NEEDS_THE_ADMIN.includes(this.problem?.code ?? 'connecting')
  }

  save(record: LabNode): void {
    this.record = record
    this.context.store.saveNode(record)
    this.context.scheduler.setNode(record)
    this.context.changes.note('offers')
    this.publish()
  }

  /** Resolves when this try has succeeded or failed. */
  connect(): Promise<void> {
    if (this.closed) return Promise.resolve()
    if (this.record.lost) this.disconnect(notice('declaredLost', {}))
    else {
      this.disconnect(this.problem ?? notice('connecting', {}))
      this.connecting = this.tryConnection()
    }
    return this.connecting
  }

  disconnect(problem: Notice): void {
    this.hangUp()
    this.executor = undefined
    this.problem = problem
    this.unreachableSince ??= this.context.clock.now()
    this.publish()
  }

  close(): void {
    this.closed = true
    this.hangUp()
    this.executor = undefined
  }

  /** Waits out a connection that is being made, so that a request just after start-up or a node's return is not refused. */
  async connected(): Promise<Executor> {
    if (this.problem?.code === 'connecting' || this.isReconciling) await this.connecting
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
  publish(): void {
    if (this.closed) return
    const { record, context, condition } = this
    context.scheduler.setReady(record.id, !this.held && condition?.takesWork === true, {
      reachable: this.executor !== undefined,
      closedBy: condition?.problems[0] ?? this.problem ?? undefined,
    })
    // By the time that an unreachable node returns, its owner may have gone home.
    if (this.executor && ownersClaim(record, context.clock.now())) this.tasks.moveRestartable(this)
    context.schedule()
    context.changes.note('nodes')
  }

  private async tryConnection(): Promise<void> {
    const { clock, connector } = this.context
    const abort = new AbortController()
    const { signal } = abort
    let executor: Executor | undefined
    let cancelPoll: Cancel = () => {}
    this.hangUp = () => {
      abort.abort()
      cancelPoll()
      executor?.close()
    }
    const fail = (problem: Notice) => {
      if (signal.aborted) executor?.close()
      else this.retryLater(problem)
    }
    const poll = async (current: Executor) => {
      signal.throwIfAborted()
      cancelPoll = clock.after(OVERDUE_MS, () => this.markUnhealthy(notice('notAnswering', {}), 0))
      const reading = await current.read(this.gpusAfterMs)
      cancelPoll()
      signal.throwIfAborted()
      await this.tasks.reconcile(this, current)
      signal.throwIfAborted()
      this.onPolled(current, reading)
      cancelPoll = clock.after(POLL_MS, () => void poll(current).catch((error) => fail(problemOf(error))))
    }

    try {
      executor = await connector.connect(this.record, {
        onEnded: (end) => this.tasks.onEnded(this, end),
        onAsked: (attemptId) => this.tasks.onAsked(this, attemptId),
        onDisconnected: fail,
      })
      this.isReconciling = true
      await poll(executor).finally(() => (this.isReconciling = false))
    } catch (error) {
      fail(problemOf(error))
    }
  }

  private onPolled(executor: Executor, reading: Reading): void {
    if (!this.executor || this.context.clock.now() >= this.unhealthyUntil) this.problem = null
    this.executor = executor
    this.reading = reading
    this.unreachableSince = null
    this.retryDelay = FIRST_RETRY_MS
    this.diskFull = isDiskFull(reading.disk, this.diskFull)
    const { machine } = reading
    if (JSON.stringify(machine) !== JSON.stringify(this.record.machine))
      this.save({ ...this.record, machine })
    this.context.scheduler.observe(this.record.id, reading)
    this.tasks.onReading(this, reading)
    this.publish()
  }

  private retryLater(problem: Notice): void {
    this.disconnect(problem)
    if (!this.isRetrying) return
    this.hangUp = this.context.clock.after(this.retryDelay, () => void this.connect())
    this.retryDelay = Math.min(LONGEST_RETRY_MS, this.retryDelay * 2)
  }
}
