import { hasEnded, type Attempt, type Job } from '../../model/job'
import { Refusal } from '../../model/notices'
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

  track(record: Job, history?: Attempt[]): LiveJob {
    const { id, member, queue, taskCount, spec } = record
    const job = new LiveJob(record, history)
    this.live.set(id, job)
    this.context.scheduler.addJob(
      { id, member, queue, taskCount, request: spec.request, node: spec.node },
      job.waitingTasks,
    )
    this.context.schedule()
    this.context.changes.note('jobs')
    return job
  }

  /** Call after any change to a job's tasks. */
  settle(job: LiveJob): void {
    const { scheduler, store, clock, changes } = this.context
    const { record } = job
    Object.assign(record, job.progress(clock.now()))
    store.jobs.update(record)
    changes.note('jobs')
    if (!hasEnded(record.state)) return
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
}
