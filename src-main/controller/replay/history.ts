import { commandLine } from '../../model/command'
import { JOB_STATES, type Job, type JobSpec, type Stage } from '../../model/job'
import type { Store } from '../../store/store'
import type { PastStage } from './replayer'

const JOBS_AT_ONCE = 25
const TASKS_AT_ONCE = 500

/** Reads the jobs that were submitted in a period, newest first, in steps that are each a few milliseconds at most. */
export class History {
  /** Those that ran, and one for each step that found none. */
  tasks = 0
  tasksLeftOut = 0
  private readonly works = new Map<string, string>()

  constructor(
    private readonly store: Store,
    private readonly from: number,
    private readonly to: number,
  ) {}

  /** No task that it has come across ran. */
  get isEmpty(): boolean {
    return this.works.size === 0
  }

  /** Yields a stage, or nothing in the middle of a long one. */
  *steps(): Generator<PastStage | undefined> {
    for (let before = Number.MAX_SAFE_INTEGER; ;) {
      const jobs = this.store.jobs.newest(JOB_STATES, before, JOBS_AT_ONCE)
      const recent = jobs.filter(({ submittedAt }) => submittedAt >= this.from)
      for (const job of recent) for (const stage of this.store.stages.of(job)) yield* this.read(job, stage)
      if (recent.length === 0) return
      before = Math.min(...jobs.map(({ id }) => id))
    }
  }

  private *read(job: Job, { first, count, spec }: Stage): Generator<PastStage | undefined> {
    const tasks: number[] = []
    const limitMs = (spec.timeLimitSeconds ?? Infinity) * 1000
    let firstStart = Infinity
    for (let offset = 0; offset < count; offset += TASKS_AT_ONCE) {
      const some = Math.min(TASKS_AT_ONCE, count - offset)
      // The replay decides for itself what is preempted. A retry took room again, so it is a task of its own.
      const ran = this.store.attempts
        .of(job.id, first + offset, some)
        .filter(({ cause }) => cause !== 'preempted')
      for (const { startedAt, endedAt } of ran) {
        tasks.push(Math.min(limitMs, Math.max(0, (endedAt ?? this.to) - startedAt)))
        firstStart = Math.min(firstStart, startedAt)
      }
      this.tasks += Math.max(ran.length, 1)
      this.tasksLeftOut += some - new Set(ran.map(({ position }) => position)).size
      yield undefined
    }
    if (tasks.length === 0) return
    // When a driver asked for its tasks is not recorded, so their first start stands in.
    const isRequest = job.spec.driver === true && first > 0
    yield {
      ...{ jobId: job.id, member: job.member, queue: job.queue, priority: job.priority, tasks },
      at: isRequest ? firstStart : Math.min(firstStart, Math.max(job.submittedAt, job.spec.startAt ?? 0)),
      spec: this.bare(spec),
      followsStage: first > 0 && !isRequest,
    }
  }

  private bare(spec: JobSpec): JobSpec {
    const { request, placement, restartable, timeLimitSeconds, expected, driver, after, atOnce } = spec
    const { gpuMemoryMiB, gpuModel, diskRate, networkRate } = spec
    const work = `${spec.workdir}\n${commandLine(spec.command)}`
    const shell = this.works.get(work) ?? String(this.works.size)
    this.works.set(work, shell)
    return {
      ...{ command: { shell }, env: {}, request, placement, restartable, timeLimitSeconds, expected, driver },
      ...{ after, atOnce, gpuMemoryMiB, gpuModel, diskRate, networkRate },
    }
  }
}
