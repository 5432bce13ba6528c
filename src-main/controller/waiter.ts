import { hasEnded, type Job } from '../model/job'
import { known } from '../model/known'
import { Refusal } from '../model/notices'
import type { Jobs } from './jobs/jobs'

/** One client's waits for jobs, which leave nothing behind when its connection ends. */
export class Waiter {
  private readonly watched = new Set<{ id: number }>()
  private closed = false

  constructor(private readonly jobs: Jobs) {}

  /** One job at a time, so that a long list holds no more than a short one. */
  async wait(ids: number[]): Promise<Pick<Job, 'id' | 'state'>[]> {
    const states = new Map([...new Set(ids)].map((id) => [id, this.jobs.record(id).state]))
    for (const [id, state] of states) if (!hasEnded(state)) states.set(id, await this.endOf(id))
    return ids.map((id) => ({ id, state: known(states.get(id)) }))
  }

  close(): void {
    this.closed = true
    for (const { id } of this.watched) {
      const job = this.jobs.live.get(id)
      if (job) job.watchers = job.watchers.filter((isDone) => !isDone())
    }
  }

  private async endOf(id: number): Promise<Job['state']> {
    const [record, watch] = [this.jobs.record(id), { id }]
    this.watched.add(watch)
    await this.jobs.live.get(id)?.until(() => this.closed || hasEnded(record.state))
    this.watched.delete(watch)
    if (this.closed) throw new Refusal('controllerGone', {})
    return record.state
  }
}
