import type { Cancel } from '../../model/clock'
import { problemOf, type Notice } from '../../model/notices'
import type { Reading } from '../../model/reading'
import type { AttemptEnd, Executor } from '../../nodes/executor'
import type { Context } from '../context'
import type { Account } from './account'
import type { LiveNode } from './live-node'

export const POLL_MS = 3000
export const OVERDUE_MS = 5000
/** How old a reading of the cards may be. One is also taken before each launch that needs them. */
const GPUS_AFTER_MS = { wanted: 0, watched: 8000, idle: 30_000 }

/** The side of the controller that keeps track of tasks. */
export interface TaskKeeper {
  moveRestartable(node: LiveNode): void
  /** Its unfinished attempts, by their ids. */
  in(account: Account): ReadonlyMap<string, unknown>
  onEnded(account: Account, end: AttemptEnd): void
  onAsked(account: Account, attemptId: string): void
  onReading(node: LiveNode, reading: Reading): void
  /** Returns the attempts that run there although they are no job's. */
  reconcile(account: Account, executor: Executor): Promise<string[]>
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
export function withOnly<R extends Pick<Reading, 'tasks' | 'tasksCpuMilli'>>(
  isBooked: (attemptId: string) => boolean,
  reading: R,
): R {
  const all = Object.entries(reading.tasks)
  const cpuMilli = all.reduce((sum, [id, usage]) => sum + (isBooked(id) ? 0 : usage.cpuMilli), 0)
  const tasks = Object.fromEntries(all.filter(([id]) => isBooked(id)))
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
      onEnded: (end) => context.recovery.isHolding || tasks.onEnded(node.accounts.own, end),
      onAsked: (attemptId) => tasks.onAsked(node.accounts.own, attemptId),
      onDisconnected: (problem) => this.fail(problem),
    })
    this.abort.signal.throwIfAborted()
    node.accounts.open(this.executor.holdsController)
    await this.poll(this.executor)
  }

  private async poll(executor: Executor): Promise<void> {
    const { context, node, listener } = this
    const { signal } = this.abort
    signal.throwIfAborted()
    this.isPolling = true
    this.cancelTimer = context.clock.after(OVERDUE_MS, () => listener.onOverdue())
    const reading = await executor.read(gpusAfterMs(context, node), await node.accounts.read())
    signal.throwIfAborted()
    await context.recovery.hear(node.accounts.own, executor, signal)
    const strays = await this.tasks.reconcile(node.accounts.own, executor)
    signal.throwIfAborted()
    this.cancelTimer()
    this.isPolling = false
    this.cancelTimer = context.clock.after(POLL_MS, () => this.pollNow())
    const booked = strays.length > 0 ? withOnly((id) => !strays.includes(id), reading) : reading
    listener.onPolled(executor, booked, strays)
  }

  private fail(problem: Notice): void {
    const wasStopped = this.abort.signal.aborted
    this.stop()
    if (!wasStopped) this.listener.onFailed(problem)
  }
}
