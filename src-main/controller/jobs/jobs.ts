import { hasEnded, type Job, type JobEnding, type Stage } from '../../model/job'
import { known } from '../../model/known'
import { notice, Refusal } from '../../model/notices'
import type { QueuePlan } from '../../model/queues/config'
import { resolveQueues } from '../../model/queues/tree'
import type { Context } from '../context'
import { Dependencies } from './dependencies'
import { LiveJob } from './live-job'
import { demandOf, moveParts, offer, renew, withdrawParts } from './offers'
import { Outline } from './outline'
import { TaskStates } from './task-states'

/** A timer stands still while a laptop sleeps, so a long wait is cut into these. */
const LONGEST_TIMER_MS = 20_000

/** Unfinished jobs, kept in step with the store and the scheduler. */
export class Jobs {
  readonly live = new Map<number, LiveJob>()
  readonly dependencies = new Dependencies((id) => this.record(id))
  /** Jobs that have heard of a dependency's end. A list, because a long chain would be as deep a recursion. */
  private readonly unsettled: LiveJob[] = []
  /** A screen or a download asks about one ended job many times over. */
  private recent: { id: number; outline: Outline; tasks?: TaskStates } | undefined

  constructor(
    private readonly context: Context,
    private readonly fetchInputs: (job: LiveJob, stage: Stage) => void,
  ) {}

  record(id: number, field = 'id'): Job {
    const record = this.live.get(id)?.record ?? this.context.store.jobs.find(id)
    if (!record) throw new Refusal('unknownJob', { id }, field)
    return record
  }

  isLive(job: LiveJob): boolean {
    return this.live.get(job.record.id) === job
  }

  outlineOf(record: Job): Outline {
    const live = this.live.get(record.id)
    if (live) return live.outline
    if (this.recent?.id !== record.id) this.recent = { id: record.id, outline: this.storedOutline(record) }
    return this.recent.outline
  }

  tasksOf(record: Job): TaskStates {
    const live = this.live.get(record.id)
    if (live) return live.tasks
    this.outlineOf(record)
    return (known(this.recent).tasks ??= this.storedTasks(record))
  }

  /** Takes up a job that is in the store. One that `isNew` has no history to read. */
  track(record: Job, isNew = false): LiveJob {
    const tasks = isNew ? new TaskStates(record, [], []) : this.storedTasks(record)
    const job: LiveJob = new LiveJob(record, this.storedOutline(record), tasks, (time, work) =>
      this.later(job, time, work),
    )
    this.live.set(record.id, job)
    this.recent = undefined
    job.partFor(record.spec.driver ? job.outline.stageAt(0) : this.currentStage(job))
    if (record.spec.driver) for (const stage of job.outline.stages) job.open(stage)
    if (record.spec.startAt) this.later(job, record.spec.startAt, () => {})
    if (record.startedAt === null) this.dependencies.follow(job)
    this.advance(job)
    if (hasEnded(tasks.overall)) this.settle(job)
    this.context.changes.note('jobs')
    return job
  }

  /** It must have no bookings. */
  untrack(job: LiveJob): void {
    withdrawParts(this.context, job)
    this.live.delete(job.record.id)
    this.dependencies.forget(job)
  }

  /** After a change to what holds jobs throughout the lab. */
  offerAll(): void {
    for (const job of this.live.values()) offer(this.context, job)
    this.context.changes.note('jobs')
  }

  /** For a job that has not started, and has been replaced in the store. */
  retrack(job: LiveJob, record: Job): void {
    this.untrack(job)
    const fresh = this.track(Object.assign(job.record, record), true)
    fresh.watchers.push(...job.watchers.filter((isDone) => !isDone()))
  }

  change(job: LiveJob, change: Partial<Pick<Job, 'queue' | 'priority' | 'held' | 'steering'>>): void {
    if (change.queue !== undefined) moveParts(this.context, job, change.queue)
    Object.assign(job.record, change)
    renew(this.context, job)
    for (const attempt of job.attempts) this.context.use.accounts.noteTerms(attempt)
    this.settle(job)
  }

  /** Tells the scheduler which nodes each job now stays off. */
  followHolds(): void {
    const { scheduler, failures, changes } = this.context
    for (const job of this.live.values())
      renew(this.context, job, ({ spec, number }) => {
        const avoids = failures.avoidedBy({ member: job.record.member, spec })
        return avoids?.join() !== scheduler.demandOf(job.record.id, number)?.avoids?.join()
      })
    changes.note('jobs')
  }

  /** The nodes that a retry could go to instead may have come or gone. */
  reviewRetries(): void {
    for (const job of this.live.values())
      if (job.tasks.retries.size > 0)
        renew(this.context, job, ({ shuns, queue }) => shuns !== undefined && queue.length > 0)
  }

  renameMember(from: string, to: string): void {
    this.context.store.renameMember(from, to)
    for (const { record } of this.live.values()) if (record.member === from) record.member = to
    this.reschedule(this.context.scheduler.ledger.plan)
  }

  reschedule(plan: QueuePlan): void {
    const { context } = this
    const queues = resolveQueues(plan.root)
    context.scheduler.configure(plan, ({ id, part }) => {
      const job = known(this.live.get(id))
      return demandOf(context, job.record, { ...job.numbered(part), shuns: undefined }, queues)
    })
    this.reviewRetries()
    context.schedule()
    context.changes.note('jobs')
  }

  open(job: LiveJob, stage: Stage): void {
    job.open(stage)
    if (stage.inputs) renew(this.context, job)
  }

  /** Ends a job that has no running task, for a cause outside its tasks. */
  end(job: LiveJob, ending: JobEnding): void {
    job.record.ending = ending
    job.withdraw()
    this.settle(job)
  }

  /** Call after any change to a job's tasks. */
  settle(job: LiveJob): void {
    const { store, changes } = this.context
    const { record, tasks } = job
    this.advance(job)
    Object.assign(record, {
      state: tasks.overall,
      succeededTasks: tasks.counts.succeeded,
      failedTasks: tasks.counts.failed,
    })
    if (hasEnded(record.state)) this.retire(job)
    store.jobs.update(record)
    changes.note('jobs')
    if (job.watchers.length > 0) job.watchers = job.watchers.filter((isDone) => !isDone())
    if (hasEnded(record.state)) this.settleAll(this.dependencies.onEnded(record))
  }

  close(): void {
    this.live.clear()
  }

  private settleAll(jobs: LiveJob[]): void {
    const isUnderWay = this.unsettled.length > 0
    for (const job of jobs) this.unsettled.push(job)
    if (isUnderWay) return
    try {
      for (const job of this.unsettled) if (this.isLive(job)) this.settle(job)
    } finally {
      this.unsettled.length = 0
    }
  }

  private retire(job: LiveJob): void {
    const { store, clock } = this.context
    const { record, tasks, outline } = job
    record.endedAt = tasks.counts.cancelled > 0 ? clock.now() : tasks.lastEndedAt
    // A node may report an end long after it, and its files should not be old on arrival.
    if (tasks.lastEndedAt > 0) record.filesAt = clock.now()
    if (record.state === 'succeeded' && outline.stages.length === 1) store.use.noteSuccess(record)
    for (const id of job.archives) store.archives.noteUse(id, clock.now())
    this.untrack(job)
    this.context.alerts.onJobEnded(record)
  }

  /** Begins a pipeline's next stage, or gives up after one that failed, and offers whatever may start. */
  private advance(job: LiveJob): void {
    const { record, tasks } = job
    if (!record.spec.driver && tasks.counts.waiting + tasks.counts.running > 0) {
      const stage = this.currentStage(job)
      const later = record.taskCount - stage.first - stage.count
      if (stage !== job.begun) {
        job.begun = stage
        const hasInputs =
          stage.first === 0 || (stage.inputs && this.context.store.archives.find(stage.inputs.id))
        if (hasInputs || (stage.inputs && tasks.counts.running > 0)) this.open(job, stage)
        else this.fetchInputs(job, stage)
      }
      if (later > 0 && tasks.counts.running === 0 && tasks.counts.waiting === later) {
        record.ending = notice('stageFailed', {
          stage: stage.spec.stage ?? '',
          tasks: stage.first + stage.count - tasks.counts.succeeded,
        })
        job.withdraw()
      }
    }
    offer(this.context, job)
  }

  /** All before it have succeeded, and none after it has begun. */
  private currentStage({ outline, tasks }: LiveJob): Stage {
    return outline.stageAt(tasks.counts.succeeded)
  }

  private later(job: LiveJob, time: number, work: () => void): void {
    const { clock } = this.context
    const wake = () => {
      if (!this.isLive(job)) return
      if (clock.now() < time) return this.later(job, time, work)
      work()
      this.settle(job)
    }
    if (time <= clock.now()) clock.soon(wake)
    else clock.after(Math.min(LONGEST_TIMER_MS, time - clock.now()), wake)
  }

  private storedOutline(record: Job): Outline {
    const { stages } = this.context.store
    return new Outline(record.id, stages.of(record), stages)
  }

  private storedTasks(record: Job): TaskStates {
    const { attempts, stages } = this.context.store
    return new TaskStates(
      record,
      attempts.outcomesOf(record.id),
      record.spec.driver ? stages.releasedOf(record.id) : [],
    )
  }
}
