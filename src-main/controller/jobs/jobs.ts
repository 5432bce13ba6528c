import { cardRequestOf } from '../../model/gpu'
import { hasEnded, type Attempt, type Job } from '../../model/job'
import { Refusal } from '../../model/notices'
import type { QueuePlan } from '../../model/queues/config'
import { resolveQueues } from '../../model/queues/tree'
import type { Demand } from '../../scheduler/state'
import type { Context } from '../context'
import { LiveJob } from './live-job'

/** Unfinished jobs, kept in step with the store and the scheduler. */
export class Jobs {
  readonly live = new Map<number, LiveJob>()

  constructor(private readonly context: Context) {}

  record(id: number): Job {
    const record = this.live.get(id)?.record ?? this.context.store.jobs.find(id)
    if (!record) throw new Refusal('unknownJob', { id }, 'id')
    return record
  }

  track(record: Job, history: Attempt[] = []): LiveJob {
    const job = new LiveJob(record, history)
    this.live.set(record.id, job)
    this.context.scheduler.addJob(this.demandOf(record), job.waitingTasks, history.length > 0)
    this.onChanged()
    return job
  }

  demandOf(record: Job, queues = this.context.scheduler.ledger.queues): Demand {
    const { id, member, queue, priority, taskCount, submittedAt, spec } = record
    const { request, placement, restartable, timeLimitSeconds, diskRate, networkRate, expected } = spec
    const goesByPast =
      timeLimitSeconds === undefined && queues.get(queue)?.settings.ordering === 'shortestFirst'
    const past = goesByPast ? this.context.store.jobs.pastSeconds(spec) : undefined
    // Rounded, so that jobs of about one length are not each weighed on their own.
    const pastSeconds = past && Number(past.toPrecision(2))
    return {
      id,
      member,
      queue,
      priority,
      taskCount,
      submittedAt,
      request,
      placement,
      restartable,
      timeLimitSeconds,
      pastSeconds,
      ...{ cards: cardRequestOf(request.gpus, spec), diskRate, networkRate, expected },
      avoids: this.context.failures.avoidedBy(record),
    }
  }

  change(job: LiveJob, change: Partial<Pick<Job, 'queue' | 'priority'>>): void {
    this.context.scheduler.updateJob(this.demandOf({ ...job.record, ...change }))
    this.context.store.jobs.update(Object.assign(job.record, change))
    for (const attempt of job.attempts) this.context.use.accounts.noteTerms(attempt)
    this.onChanged()
  }

  /** Tells the scheduler which nodes each job now stays off. */
  followHolds(): void {
    const { scheduler, failures } = this.context
    for (const { record } of this.live.values()) scheduler.setAvoided(record.id, failures.avoidedBy(record))
    this.onChanged()
  }

  renameMember(from: string, to: string): void {
    this.context.store.renameMember(from, to)
    for (const { record } of this.live.values()) if (record.member === from) record.member = to
    this.reschedule(this.context.scheduler.ledger.plan)
  }

  reschedule(plan: QueuePlan): void {
    const queues = resolveQueues(plan.root)
    this.context.scheduler.configure(plan, ({ id }) => this.demandOf(this.record(id), queues))
    this.onChanged()
  }

  /** Call after any change to a job's tasks. */
  settle(job: LiveJob): void {
    const { scheduler, store, clock, changes } = this.context
    const { record } = job
    Object.assign(record, job.progress(clock.now()))
    store.jobs.update(record)
    changes.note('jobs')
    if (!hasEnded(record.state)) return
    if (record.state === 'succeeded') store.use.noteSuccess(record)
    scheduler.removeJob(record.id)
    this.live.delete(record.id)
    for (const wake of job.waiters) wake()
  }

  async wait(ids: number[]): Promise<Pick<Job, 'id' | 'state'>[]> {
    const records = ids.map((id) => this.record(id))
    for (const id of ids) {
      const job = this.live.get(id)
      if (job) await new Promise<void>((wake) => job.waiters.push(wake))
    }
    return records.map(({ id, state }) => ({ id, state }))
  }

  private onChanged(): void {
    this.context.schedule()
    this.context.changes.note('jobs')
  }
}
