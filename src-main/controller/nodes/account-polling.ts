import type { Cancel } from '../../model/clock'
import { problemOf, type Notice } from '../../model/notices'
import type { AccountReading } from '../../model/reading'
import type { AttemptEnd, Executor } from '../../nodes/executor'
import type { Context } from '../context'
import type { LiveAccount } from './live-account'
import { OVERDUE_MS, POLL_MS, withOnly, type TaskKeeper } from './polling'

interface Listener {
  onPolled(executor: Executor, reading: AccountReading, strays: string[]): void
  onOverdue(): void
  /** At most once, and not after `stop`. */
  onFailed(problem: Notice): void
}

/** One connection to a member's account, from the login until it breaks. Its node says when to poll. */
export class AccountPolling {
  /** Resolves when the first poll has succeeded or failed. */
  readonly started: Promise<void>
  /** A task has ended since the last poll, whose use is yet to be counted. */
  hasNews = false
  private executor: Executor | undefined
  private current: Promise<void> | undefined
  private readonly abort = new AbortController()
  private cancelTimer: Cancel = () => {}
  private isOverdue = false

  constructor(
    private readonly context: Context,
    private readonly account: LiveAccount,
    private readonly tasks: TaskKeeper,
    private readonly listener: Listener,
  ) {
    this.started = this.follow(this.start())
  }

  /** Gives nothing to wait for if it has been slow already. */
  pollNow(): Promise<void> | undefined {
    if (this.isOverdue) return undefined
    return this.current ?? (this.executor && this.follow(this.poll(this.executor)))
  }

  stop(): void {
    this.abort.abort()
    this.cancelTimer()
    this.executor?.close()
  }

  private follow(work: Promise<void>): Promise<void> {
    return (this.current = work
      .catch((error: unknown) => this.fail(problemOf(error)))
      .finally(() => (this.current = undefined)))
  }

  private async start(): Promise<void> {
    const { context, account, tasks } = this
    this.executor = await context.connector.accounts.connect(account.node.record, account.enrolment, {
      generationAfter: (holder) => {
        this.abort.signal.throwIfAborted()
        return Promise.resolve(context.authority.generationIn(account, holder))
      },
      onEnded: (end) => this.onEnded(end),
      onAsked: (attemptId) => tasks.onAsked(account, attemptId),
      onDisconnected: (problem) => this.fail(problem),
    })
    await this.poll(this.executor)
  }

  private onEnded(end: AttemptEnd): void {
    this.hasNews = true
    if (!this.context.recovery.isHolding) this.tasks.onEnded(this.account, end)
  }

  private async poll(executor: Executor): Promise<void> {
    const { context, account, tasks, listener } = this
    const { signal } = this.abort
    signal.throwIfAborted()
    this.hasNews = false
    this.cancelTimer = context.clock.after(OVERDUE_MS, () => {
      this.isOverdue = true
      listener.onOverdue()
    })
    const reading = await executor.readAccount(POLL_MS / 1000)
    signal.throwIfAborted()
    await context.recovery.hear(account, executor, signal)
    const booked = new Set(tasks.in(account).keys())
    const strays = await tasks.reconcile(account, executor)
    signal.throwIfAborted()
    this.cancelTimer()
    this.isOverdue = false
    const pids = Object.fromEntries(Object.entries(reading.pids).filter(([id]) => booked.has(id)))
    listener.onPolled(executor, { ...withOnly((id) => booked.has(id), reading), pids }, strays)
  }

  private fail(problem: Notice): void {
    const wasStopped = this.abort.signal.aborted
    this.stop()
    if (!wasStopped) this.listener.onFailed(problem)
  }
}
