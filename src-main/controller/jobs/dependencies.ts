import { hasEnded, type Dependency, type Job } from '../../model/job'
import { notice, Refusal } from '../../model/notices'
import type { LiveJob } from './live-job'

type Records = (id: number) => Job

/** Which jobs wait for which. */
export class Dependencies {
  private readonly waitingFor = new Map<number, Set<LiveJob>>()

  constructor(private readonly record: Records) {}

  /** Judges the job by those that have ended, and has it wait for the rest. */
  follow(job: LiveJob): void {
    for (const { id } of job.record.spec.after ?? []) {
      const other = this.record(id)
      if (hasEnded(other.state)) this.judge(job, other)
      else {
        job.awaited.add(id)
        this.waitingFor.set(id, (this.waitingFor.get(id) ?? new Set<LiveJob>()).add(job))
      }
    }
  }

  forget(job: LiveJob): void {
    for (const id of job.awaited) this.waitingFor.get(id)?.delete(job)
  }

  /** Returns the jobs that waited for it, which are yet to be settled. */
  onEnded(ended: Job): LiveJob[] {
    const jobs = [...(this.waitingFor.get(ended.id) ?? [])]
    this.waitingFor.delete(ended.id)
    for (const job of jobs) this.judge(job, ended)
    return jobs
  }

  /** Ended jobs are followed too, since one may be rerun. */
  checkNoCycle(job: Job): void {
    const reachedFrom = new Map<number, number>()
    const unvisited = [job]
    for (const { id: from, spec } of unvisited) {
      for (const { id } of spec.after ?? []) {
        if (reachedFrom.has(id)) continue
        reachedFrom.set(id, from)
        if (id !== job.id) unvisited.push(this.record(id))
      }
    }
    const ids = [job.id]
    for (let id = reachedFrom.get(job.id); id !== undefined; id = reachedFrom.get(id)) {
      ids.unshift(id)
      if (id === job.id) throw new Refusal('dependencyCycle', { ids }, 'after')
    }
  }

  private judge(job: LiveJob, { id, state }: Job): void {
    const needsSuccess = (each: Dependency) => each.id === id && each.on === 'success'
    job.awaited.delete(id)
    if (state === 'succeeded' || job.tasks.isCutShort || !job.record.spec.after?.some(needsSuccess)) return
    job.record.ending = notice('dependencyFailed', { id, state })
    job.withdraw()
  }
}
