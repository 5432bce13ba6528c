import { attemptIdFrom, newAttempt, type Attempt } from '../../model/job'
import { known } from '../../model/known'
import { notice } from '../../model/notices'
import type { Reading } from '../../model/reading'
import { bareEnd, type AttemptEnd, type Executor } from '../../nodes/executor'
import type { Booking, Decision } from '../../scheduler/state'
import type { Context } from '../context'
import type { Account } from '../nodes/account'
import type { LiveNode } from '../nodes/live-node'
import type { TaskKeeper } from '../nodes/polling'
import { placeIn } from './authors'
import { coresFor } from './cores'
import { applyEnd } from './ending'
import type { Jobs } from './jobs'
import { launchOnNode } from './launch'
import type { LiveAttempt, LiveJob, Part } from './live-job'
import { offer } from './offers'
import { leaveToReconciliation, sendIntent } from './orders'
import { Placed } from './placed'
import { reconcile } from './reconcile'
import { judge, observeAttempt } from './task-watch'

const BOOKED_AS = { run: 'running', pause: 'paused', preempt: 'leaving', cancel: 'leaving' } as const
const INTENT_OF = { resume: 'run', pause: 'pause', preempt: 'preempt' } as const

function onMembersEnd({ account, record }: LiveAttempt, { cause }: AttemptEnd): void {
  account.node.executor?.noteEndElsewhere(record.id)
  // Or an account could have one task started again without end.
  if (cause === 'preempted' && record.intent !== 'preempt') account.markUnhealthy(notice('taskGivenBack', {}))
}

/** Takes attempts from their booking to their end, so that each runs at most once and ends as its node says. */
export class Attempts implements TaskKeeper {
  private readonly byBooking = new WeakMap<Booking, LiveAttempt>()
  private readonly placed = new Placed()

  constructor(
    private readonly context: Context,
    private readonly jobs: Jobs,
    private readonly serveDriver: (attempt: LiveAttempt) => void,
  ) {}

  on(node: LiveNode): ReadonlyMap<string, LiveAttempt> {
    return this.placed.at(node)
  }

  in(account: Account): ReadonlyMap<string, LiveAttempt> {
    return this.placed.at(account)
  }

  /** Picks up an attempt that was running when the controller last stopped. */
  restore(record: Attempt, job: LiveJob, account: Account): void {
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
    Object.assign(this.track(record, job, part, account, booking), { isJudged: true, isSizeSent: !size })
  }

  /** Lets go of a job's attempts as they are, for them to be restored. */
  setAside(job: LiveJob): void {
    const { scheduler, clock, use } = this.context
    for (const attempt of job.attempts) {
      use.accounts.setAside(attempt)
      this.placed.delete(attempt)
      scheduler.release(attempt.booking, clock.now())
    }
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
      () => sendIntent(attempt, attempt.account.executor, true),
      () => {},
    )
  }

  private start(booking: Booking, node: LiveNode): void {
    const { store, scheduler, clock, random } = this.context
    const { demand } = booking.seat.job
    const job = known(this.jobs.live.get(demand.id))
    const part = job.numbered(demand.part)
    const account = node.accounts.for(job.record.spec.author)
    const executor = account?.executor
    part.offered = known(part.offered) - 1
    if (!executor) {
      scheduler.release(booking, clock.now())
      return offer(this.context, job)
    }
    const position = known(part.queue.shift())
    part.running++
    job.tasks.set(position, 'running')
    const record = newAttempt({
      id: attemptIdFrom(random),
      jobId: job.record.id,
      position,
      ...placeIn(account, executor),
      grant: { cards: booking.cards, cores: coresFor(booking, node, this.on(node).values()) },
      startedAt: clock.now(),
    })
    store.attempts.insert(record)
    const attempt = this.track(record, job, part, account, booking)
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

  giveUpOn(place: LiveNode | Account): void {
    for (const { account, record } of this.placed.at(place).values())
      this.onEnded(account, bareEnd(record.id, 'lost'))
  }

  onEnded(account: Account, end: AttemptEnd): void {
    const attempt = this.in(account).get(end.attemptId)
    if (!attempt) return
    if (account.member !== null) onMembersEnd(attempt, end)
    const { record, job } = attempt
    const { retries = 0, workdir, author } = attempt.stage.spec
    applyEnd(
      record,
      end,
      this.context.clock.now(),
      (job.tasks.retries.get(record.position)?.number ?? 0) < retries,
    )
    if (end.cause === 'rebooted') record.endedAt = Math.max(record.endedAt ?? 0, attempt.seenAt ?? 0)
    if (job.record.taskCount === 1) job.record.startedAt = record.startedAt
    if (end.cause === 'noFolder' && workdir)
      this.context.requirements.noteMissing(account, { kind: 'folder', name: workdir }, author)
    this.context.store.attempts.update(record)
    job.tasks.note(record)
    this.release(attempt)
  }

  onAsked(account: Account, attemptId: string): void {
    const attempt = this.in(account).get(attemptId)
    if (attempt?.stage.spec.driver && !this.context.recovery.isHolding) this.serveDriver(attempt)
  }

  onReading(node: LiveNode, reading: Reading): void {
    for (const attempt of this.on(node).values()) {
      observeAttempt(this.context, attempt, reading)
      this.onAsked(attempt.account, attempt.record.id)
    }
    this.context.use.onReading(node.record.id, reading, this.on(node).values())
  }

  reconcile(account: Account, executor: Executor): Promise<string[]> {
    return reconcile(this.context, this, account, executor)
  }

  async launch(attempt: LiveAttempt, executor: Executor, which: 'first' | 'again'): Promise<void> {
    const outcome = await launchOnNode(this.context, attempt, executor)
    if (!this.jobs.isLive(attempt.job)) return
    if (outcome === 'started') this.confirm(attempt)
    if (outcome === 'noSnapshot') this.onEnded(attempt.account, bareEnd(attempt.record.id, outcome))
    if (outcome !== 'notStarted' || !attempt.job.attempts.has(attempt)) return
    // After a repeat, an earlier launch could yet arrive, so only the node can say that it will not run.
    if (which === 'again') return executor.withdraw(attempt.record.id).catch(leaveToReconciliation)
    this.context.store.attempts.delete(attempt.record)
    attempt.job.tasks.set(attempt.record.position, 'waiting')
    this.release(attempt)
  }

  private preempt({ booking, node }: LiveAttempt): void {
    if (booking.state === 'leaving') return
    this.context.scheduler.markLeaving(booking, this.context.clock.now())
    this.carryOut({ kind: 'preempt', booking }, node)
  }

  confirm({ record }: LiveAttempt): void {
    if (record.confirmed || record.cause) return
    record.confirmed = true
    this.context.store.attempts.update(record)
  }

  private track(record: Attempt, job: LiveJob, part: Part, account: Account, booking: Booking): LiveAttempt {
    const attempt = {
      ...{ record, job, part, stage: job.outline.stageAt(record.position) },
      node: account.node,
      account,
      booking,
      usage: null,
      launching: false,
      isSizeSent: true,
      isJudged: false,
    }
    booking.attemptId = record.id
    job.attempts.add(attempt)
    this.byBooking.set(booking, attempt)
    this.placed.add(attempt)
    this.context.use.accounts.open(attempt)
    return attempt
  }

  private release(attempt: LiveAttempt): void {
    this.context.use.accounts.close(attempt)
    const { job } = attempt
    job.attempts.delete(attempt)
    job.onLeft(attempt)
    if (job.record.taskCount === 1 && job.tasks.counts.waiting > 0) job.record.startedAt = null
    this.placed.delete(attempt)
    this.context.scheduler.release(attempt.booking, this.context.clock.now())
    // A driver's tasks end with it.
    if (attempt.stage.spec.driver && job.tasks.isCutShort) this.cancel(job)
    else this.jobs.settle(job)
    judge(this.context, attempt)
    this.context.schedule()
  }
}
