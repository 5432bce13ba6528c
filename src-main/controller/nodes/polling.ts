import type { Cancel } from '../../model/clock'
import { problemOf, type Notice } from '../../model/notices'
import type { Reading } from '../../model/reading'
import type { AttemptEnd, Executor } from '../../nodes/executor'
import type { Context } from '../context'
import type { LiveNode } from './live-node'

const POLL_MS = 3000
const OVERDUE_MS = 5000
/** How old a reading of the cards may be. One is also taken before each launch that needs them. */
const GPUS_AFTER_MS = { wanted: 0, watched: 8000, idle: 30_000 }

/** The side of the controller that keeps track of tasks. */
export interface TaskKeeper {
  moveRestartable(node: LiveNode): void
  onEnded(node: LiveNode, end: AttemptEnd): void
  onAsked(node: LiveNode, attemptId: string): void
  onReading(node: LiveNode, reading: Reading): void
  /** Returns the attempts that run there although they are no job's. */
  reconcile(node: LiveNode, executor: Executor): Promise<string[]>
}

interface Listener {
  onPolled(executor: Executor, reading: Reading, strays: string[]): void
  onOverdue(): void
  /** At most once, and not after `stop`. */
  onFailed(problem: Notice): void
}

function gpusAfterMs({ scheduler }: Context, { record, reading }: LiveNode): number {
  const { booked, offer } = scheduler.host(record.id)
  const isWanted = scheduler.ledger.partitions().some(({ root }) => root.wanted.gpus + root.claimed.gpus > 0)
  if (isWanted && booked.gpus < offer.gpus) return GPUS_AFTER_MS.wanted
  return booked.gpus > 0 || reading?.gpuProblem ? GPUS_AFTER_MS.watched : GPUS_AFTER_MS.idle
}

/** Tasks that hold no booking count as outside use, so that their room is not given away. */
function without(strays: string[], reading: Reading): Reading {
  if (strays.length === 0) return reading
  const cpuMilli = strays.reduce((sum, id) => sum + (reading.tasks[id]?.cpuMilli ?? 0), 0)
  const tasks = Object.fromEntries(Object.entries(reading.tasks).filter(([id]) => !strays.includes(id)))
  return { ...reading, tasks, tasksCpuMilli: Math.max(0, reading.tasksCpuMilli - cpuMilli) }
}

/** One connection to a node, from the login until it breaks. */
export class Polling {
  /** Resolves when the first poll has succeeded or failed. */
  readonly started: Promise<void>
  executor: Executor | undefined
  private readonly abort = new AbortController()
  private cancelTimer: Cancel = () => {}
  private isPolling = true

  constructor(
    private readonly context: Context,
    private readonly node: LiveNode,
    private readonly tasks: TaskKeeper,
    private readonly listener: Listener,
  ) {
    this.started = this.start().catch((error: unknown) => this.fail(problemOf(error)))
  }

  pollNow(): void {
    if (this.isPolling || !this.executor) return
    this.cancelTimer()
    this.poll(this.executor).catch((error: unknown) => this.fail(problemOf(error)))
  }

  stop(): void {
    this.abort.abort()
    this.cancelTimer()
    this.executor?.close()
  }

  private async start(): Promise<void> {
    const { context, node, tasks } = this
    this.executor = await context.connector.connect(node.record, {
      generationAfter: async (holder) => {
        this.abort.signal.throwIfAborted()
        return context.authority.generationOn(node, holder)
      },
      onEnded: (end) => context.recovery.isHolding || tasks.onEnded(node, end),
      onAsked: (attemptId) => tasks.onAsked(node, attemptId),
      onDisconnected: (problem) => this.fail(problem),
    })
    await this.poll(this.executor)
  }

  private async poll(executor: Executor): Promise<void> {
    const { context, node, listener } = this
    const { signal } = this.abort
    signal.throwIfAborted()
    this.isPolling = true
    this.cancelTimer = context.clock.after(OVERDUE_MS, () => listener.onOverdue())
    const reading = await executor.read(gpusAfterMs(context, node))
    signal.throwIfAborted()
    await context.recovery.hear(node, executor, signal)
    const strays = await this.tasks.reconcile(node, executor)
    signal.throwIfAborted()
    this.cancelTimer()
    this.isPolling = false
    this.cancelTimer = context.clock.after(POLL_MS, () => this.pollNow())
    listener.onPolled(executor, without(strays, reading), strays)
  }

  private fail(problem: Notice): void {
    const wasStopped = this.abort.signal.aborted
    this.stop()
    if (!wasStopped) this.listener.onFailed(problem)
  }
}
