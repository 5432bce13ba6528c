import { attemptIdFrom, type Attempt } from '../../model/job'
import { known } from '../../model/known'
import { rootOf, type Reading } from '../../model/node'
import { problemOf } from '../../model/notices'
import { bareEnd, type AttemptEnd, type Executor } from '../../nodes/executor'
import type { Booking } from '../../scheduler/state'
import type { Context } from '../context'
import type { LiveNode, TaskKeeper } from '../nodes/live-node'
import type { Jobs } from './jobs'
import { launchOrder } from './launch-order'
import type { LiveAttempt, LiveJob } from './live-job'

/** Whatever a broken connection failed to deliver, the next reconciliation sends again. */
const leaveToReconciliation = (): void => {}

/** Takes attempts from their booking to their end, so that each runs at most once and ends as its node says. */
export class Attempts implements TaskKeeper {
  private readonly byNode = new WeakMap<LiveNode, Map<string, LiveAttempt>>()

  constructor(
    private readonly context: Context,
    private readonly jobs: Jobs,
  ) {}

  on(node: LiveNode): Map<string, LiveAttempt> {
    const attempts = this.byNode.get(node) ?? new Map<string, LiveAttempt>()
    this.byNode.set(node, attempts)
    return attempts
  }

  /** Picks up an attempt that was running when the controller last stopped. */
  restore(record: Attempt, job: LiveJob, node: LiveNode): void {
    const { scheduler, clock } = this.context
    this.track(record, job, node, scheduler.book(record.jobId, record.nodeId, clock.now()))
  }

  start(booking: Booking, node: LiveNode): void {
    const { store, clock, random } = this.context
    const job = known(this.jobs.live.get(booking.job.id))
    const executor = known(node.executor)
    const record: Attempt = {
      id: attemptIdFrom(random),
      jobId: job.record.id,
      taskIndex: job.takeTask(),
      nodeId: node.record.id,
      nodeName: node.record.name,
      root: rootOf(node.record),
      bootId: executor.bootId,
      confirmed: false,
      startedAt: clock.now(),
      ...{ endedAt: null, cause: null, exitCode: null, peakMemoryMiB: null, cpuSeconds: null },
    }
    store.jobs.insertAttempt(record)
    const attempt = this.track(record, job, node, booking)
    job.record.startedAt ??= record.startedAt
    this.jobs.settle(job)
    void this.launch(attempt, executor, 'first')
  }

  /** A node that is unreachable is told when it returns. */
  cancel(job: LiveJob): void {
    job.record.cancelRequested = true
    this.context.scheduler.setWaiting(job.record.id, 0)
    this.jobs.settle(job)
    for (const { node, record } of job.attempts) node.executor?.stop(record.id).catch(leaveToReconciliation)
  }

  giveUpOn(node: LiveNode): void {
    for (const id of this.on(node).keys()) this.onEnded(node, bareEnd(id, 'lost'))
  }

  onEnded(node: LiveNode, end: AttemptEnd): void {
    const attempt = this.on(node).get(end.attemptId)
    if (!attempt) return
    const { record, job } = attempt
    const now = this.context.clock.now()
    const ranFor = (end.endedAt ?? 0) - (end.startedAt ?? 0)
    // The two clocks are matched only to within a round trip, which must not put an end before its start.
    record.endedAt = Math.max(record.startedAt, Math.min(now, end.endedAt ?? now))
    if (end.startedAt !== null) record.startedAt = Math.max(record.startedAt, record.endedAt - ranFor)
    if (job.record.taskCount === 1) job.record.startedAt = record.startedAt
    Object.assign(record, { cause: end.cause, exitCode: end.exitCode, cpuSeconds: end.cpuSeconds })
    this.context.store.jobs.updateAttempt(record)
    job.noteEnd(record)
    this.release(attempt)
  }

  onReading(node: LiveNode, reading: Reading): void {
    for (const attempt of this.on(node).values()) {
      const { record } = attempt
      attempt.usage = reading.tasks[record.id] ?? null
      if (!attempt.usage) continue
      this.context.scheduler.observeUse(attempt.booking, attempt.usage)
      if (attempt.usage.memoryMiB <= (record.peakMemoryMiB ?? -1)) continue
      record.peakMemoryMiB = attempt.usage.memoryMiB
      this.context.store.jobs.updateAttempt(record)
    }
  }

  async reconcile(node: LiveNode, executor: Executor): Promise<void> {
    const attempts = this.on(node)
    // One whose launch is still on its way would rightly be absent.
    const asked = [...attempts.values()].filter(({ launching }) => !launching).map(({ record }) => record.id)
    const { ended, absent, running } = await executor.reconcile(asked)

    for (const end of ended) this.onEnded(node, end)
    for (const id of running) {
      const attempt = attempts.get(id)
      if (attempt) this.confirm(attempt)
      const unwanted = attempt
        ? attempt.job.record.cancelRequested
        : this.context.store.jobs.wasLost(node.record.id, id)
      if (unwanted) executor.stop(id).catch(leaveToReconciliation)
    }
    for (const attempt of absent.flatMap((id) => attempts.get(id) ?? [])) {
      const { id, bootId, confirmed } = attempt.record
      if (bootId !== executor.bootId) this.onEnded(node, bareEnd(id, 'rebooted'))
      else if (confirmed) this.onEnded(node, bareEnd(id, 'vanished'))
      else void this.launch(attempt, executor, 'again')
    }
  }

  private async launch(attempt: LiveAttempt, executor: Executor, which: 'first' | 'again'): Promise<void> {
    const { record, job, node } = attempt
    attempt.launching = true
    try {
      // The id must be on disk before the node hears of it, or a crash here would run the task again under another.
      await this.context.store.committed()
      if (job.record.cancelRequested) await executor.stop(record.id)
      else await executor.launch(launchOrder(job.record, record, node.record))
      this.confirm(attempt)
    } catch (error) {
      const problem = problemOf(error)
      if (problem.code !== 'launchRefused') return
      node.markUnhealthy(problem)
      // After a repeat, an earlier launch could yet arrive, so the attempt has to stay where it is.
      if (which === 'first' && job.attempts.has(attempt)) this.putBack(attempt)
    } finally {
      attempt.launching = false
    }
  }

  private confirm({ record }: LiveAttempt): void {
    if (record.confirmed || record.cause) return
    record.confirmed = true
    this.context.store.jobs.updateAttempt(record)
  }

  private putBack(attempt: LiveAttempt): void {
    const { job, record } = attempt
    this.context.store.jobs.deleteAttempt(record)
    job.returnTask(record.taskIndex)
    this.context.scheduler.setWaiting(record.jobId, job.waitingTasks)
    if (job.record.taskCount === 1) job.record.startedAt = null
    this.release(attempt)
  }

  private track(record: Attempt, job: LiveJob, node: LiveNode, booking: Booking): LiveAttempt {
    const attempt = { record, job, node, booking, usage: null, launching: false }
    job.attempts.add(attempt)
    this.on(node).set(record.id, attempt)
    return attempt
  }

  private release(attempt: LiveAttempt): void {
    attempt.job.attempts.delete(attempt)
    this.on(attempt.node).delete(attempt.record.id)
    this.context.scheduler.release(attempt.booking, this.context.clock.now())
    this.jobs.settle(attempt.job)
    this.context.schedule()
  }
}
