import { attemptIdFrom, endedState, type Attempt } from '../../model/job'
import { known } from '../../model/known'
import { rootOf } from '../../model/node'
import type { Reading } from '../../model/reading'
import { bareEnd, type AttemptEnd, type Executor } from '../../nodes/executor'
import type { Booking, Decision } from '../../scheduler/state'
import type { Context } from '../context'
import type { LiveNode, TaskKeeper } from '../nodes/live-node'
import { coresFor } from './cores'
import type { Jobs } from './jobs'
import { launchOnNode } from './launch'
import type { LiveAttempt, LiveJob, Part } from './live-job'
import { offer } from './offers'
import { sendIntent, sendSize, stopForGood } from './orders'
import { judge, observeAttempt } from './task-watch'

const BOOKED_AS = { run: 'running', pause: 'paused', preempt: 'leaving', cancel: 'leaving' } as const
const INTENT_OF = { resume: 'run', pause: 'pause', preempt: 'preempt' } as const

/** Takes attempts from their booking to their end, so that each runs at most once and ends as its node says. */
export class Attempts implements TaskKeeper {
  private readonly byBooking = new WeakMap<Booking, LiveAttempt>()
  private readonly byNode = new WeakMap<LiveNode, Map<string, LiveAttempt>>()

  constructor(
    private readonly context: Context,
    private readonly jobs: Jobs,
    private readonly serveDriver: (attempt: LiveAttempt) => void,
  ) {}

  on(node: LiveNode): Map<string, LiveAttempt> {
    const attempts = this.byNode.get(node) ?? new Map<string, LiveAttempt>()
    this.byNode.set(node, attempts)
    return attempts
  }

  /** Picks up an attempt that was running when the controller last stopped. */
  restore(record: Attempt, job: LiveJob, node: LiveNode): void {
    const { scheduler, clock } = this.context
    const state = BOOKED_AS[record.intent]
    const part = job.partFor(job.outline.stageAt(record.position))
    part.running++
    offer(this.context, job)
    const { cards, size } = record.grant
    const booking = scheduler.book(
      { id: record.jobId, part: part.number },
      record.nodeId,
      { state, startedAt: record.startedAt, cards },
      clock.now(),
    )
    if (size) scheduler.resize(booking, size, clock.now(), true)
    Object.assign(this.track(record, job, part, node, booking), { isJudged: true, isSizeSent: !size })
  }

  carryOut({ kind, booking }: Decision, node: LiveNode): void {
    if (kind === 'start') this.start(booking, node)
    else this.intend(known(this.byBooking.get(booking)), INTENT_OF[kind])
  }

  private intend(attempt: LiveAttempt, intent: Attempt['intent']): void {
    const { store, changes, use } = this.context
    attempt.record.intent = intent
    store.attempts.update(attempt.record)
    use.accounts.noteTerms(attempt)
    changes.note('jobs')
    // Committed first, or after a crash a preempted task would be taken for a cancelled one.
    store.committed().then(
      () => sendIntent(attempt, attempt.node.executor, true),
      () => {},
    )
  }

  private start(booking: Booking, node: LiveNode): void {
    const { store, clock, random } = this.context
    const { demand } = booking.seat.job
    const job = known(this.jobs.live.get(demand.id))
    const part = job.numbered(demand.part)
    const position = known(part.queue.shift())
    part.offered = known(part.offered) - 1
    part.running++
    job.tasks.set(position, 'running')
    const executor = known(node.executor)
    const record: Attempt = {
      id: attemptIdFrom(random),
      jobId: job.record.id,
      position,
      nodeId: node.record.id,
      nodeName: node.record.name,
      root: rootOf(node.record),
      bootId: executor.bootId,
      confirmed: false,
      intent: 'run',
      sequel: null,
      grant: { cards: booking.cards, cores: coresFor(booking, node, this.on(node).values()) },
      startedAt: clock.now(),
      ...{
        endedAt: null,
        cause: null,
        exitCode: null,
        peakMemoryMiB: null,
        cpuSeconds: null,
        stoppedAtMiB: null,
      },
    }
    store.attempts.insert(record)
    const attempt = this.track(record, job, part, node, booking)
    job.record.startedAt ??= record.startedAt
    this.jobs.settle(job)
    void this.launch(attempt, executor, 'first')
  }

  /** Without `positions`, all its tasks. A node that is unreachable is told when it returns. */
  cancel(job: LiveJob, positions?: Set<number>): void {
    const { scheduler, clock, schedule } = this.context
    job.withdraw(positions)
    for (const attempt of job.attempts) {
      if (attempt.record.intent === 'cancel' || positions?.has(attempt.record.position) === false) continue
      scheduler.markLeaving(attempt.booking, clock.now())
      this.intend(attempt, 'cancel')
    }
    this.jobs.settle(job)
    schedule()
  }

  moveRestartable(node: LiveNode): void {
    for (const attempt of this.on(node).values()) if (attempt.stage.spec.restartable) this.preempt(attempt)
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
    const wasPreempted = end.cause === 'cancelled' && record.intent === 'preempt'
    Object.assign(record, {
      cause: wasPreempted ? 'preempted' : end.cause,
      exitCode: end.exitCode,
      cpuSeconds: end.cpuSeconds,
      stoppedAtMiB: end.stoppedAtMiB ?? null,
    })
    const { retries = 0, workdir } = attempt.stage.spec
    const spent = job.tasks.retries.get(record.position)?.number ?? 0
    if (endedState(record) === 'failed' && spent < retries && record.intent !== 'cancel')
      record.sequel = 'retry'
    if (end.cause === 'noFolder' && workdir)
      this.context.requirements.noteMissing({ kind: 'folder', name: workdir }, record.nodeId)
    this.context.store.attempts.update(record)
    job.tasks.note(record)
    this.release(attempt)
  }

  onAsked(node: LiveNode, attemptId: string): void {
    const attempt = this.on(node).get(attemptId)
    if (attempt?.stage.spec.driver) this.serveDriver(attempt)
  }

  onReading(node: LiveNode, reading: Reading): void {
    for (const attempt of this.on(node).values()) {
      observeAttempt(this.context, attempt, reading)
      if (attempt.stage.spec.driver) this.serveDriver(attempt)
    }
    this.context.use.onReading(node.record.id, reading, this.on(node).values())
  }

  async reconcile(node: LiveNode, executor: Executor): Promise<void> {
    const attempts = this.on(node)
    // One whose launch is still on its way would rightly be absent.
    const asked = [...attempts.values()].filter(({ launching }) => !launching).map(({ record }) => record.id)
    const { ended, absent, running, paused } = await executor.reconcile(asked)

    for (const end of ended) this.onEnded(node, end)
    for (const id of running) {
      const attempt = attempts.get(id)
      if (attempt) {
        this.confirm(attempt)
        if (!attempt.launching) sendIntent(attempt, executor, paused.includes(id))
        void sendSize(attempt, executor)
      } else if (this.context.store.attempts.wasLost(node.record.id, id)) stopForGood(executor, id)
    }
    for (const attempt of absent.flatMap((id) => attempts.get(id) ?? [])) {
      const { id, bootId, confirmed } = attempt.record
      if (bootId !== executor.bootId) this.onEnded(node, bareEnd(id, 'rebooted'))
      else if (!confirmed) void this.launch(attempt, executor, 'again')
      else {
        // Its folder has been deleted, but its processes may live on.
        stopForGood(executor, id)
        this.onEnded(node, bareEnd(id, 'vanished'))
      }
    }
  }

  private async launch(attempt: LiveAttempt, executor: Executor, which: 'first' | 'again'): Promise<void> {
    const outcome = await launchOnNode(this.context, attempt, executor)
    if (!this.jobs.isLive(attempt.job)) return
    if (outcome === 'started') this.confirm(attempt)
    if (outcome === 'noSnapshot') this.onEnded(attempt.node, bareEnd(attempt.record.id, outcome))
    if (outcome !== 'notStarted' || !attempt.job.attempts.has(attempt)) return
    // After a repeat, an earlier launch could yet arrive, so only the node can say that it will not run.
    if (which === 'again') return this.preempt(attempt)
    this.context.store.attempts.delete(attempt.record)
    attempt.job.tasks.set(attempt.record.position, 'waiting')
    this.release(attempt)
  }

  private preempt({ booking, node }: LiveAttempt): void {
    if (booking.state === 'leaving') return
    this.context.scheduler.markLeaving(booking, this.context.clock.now())
    this.carryOut({ kind: 'preempt', booking }, node)
  }

  private confirm({ record }: LiveAttempt): void {
    if (record.confirmed || record.cause) return
    record.confirmed = true
    this.context.store.attempts.update(record)
  }

  private track(record: Attempt, job: LiveJob, part: Part, node: LiveNode, booking: Booking): LiveAttempt {
    const attempt = {
      ...{ record, job, part, stage: job.outline.stageAt(record.position) },
      node,
      booking,
      usage: null,
      launching: false,
      isSizeSent: true,
      isJudged: false,
    }
    booking.attemptId = record.id
    job.attempts.add(attempt)
    this.byBooking.set(booking, attempt)
    this.on(node).set(record.id, attempt)
    this.context.use.accounts.open(attempt)
    return attempt
  }

  private release(attempt: LiveAttempt): void {
    this.context.use.accounts.close(attempt)
    const { job } = attempt
    job.attempts.delete(attempt)
    job.onLeft(attempt)
    if (job.record.taskCount === 1 && job.tasks.counts.waiting > 0) job.record.startedAt = null
    this.on(attempt.node).delete(attempt.record.id)
    this.context.scheduler.release(attempt.booking, this.context.clock.now())
    // A driver's tasks end with it.
    if (attempt.stage.spec.driver && job.tasks.isCutShort) this.cancel(job)
    else this.jobs.settle(job)
    judge(this.context, attempt)
    this.context.schedule()
  }
}
