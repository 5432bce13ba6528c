import { notice, Refusal, type WaitingReason } from '../../model/notices'
import type { JobLimit, JobLimits, QueuePlan } from '../../model/queues/config'
import { limitsOfMember, type QueueJobLimits } from '../../model/queues/limits'
import { isLeaf, type Queue } from '../../model/queues/tree'
import type { Demand, QueuedJob } from '../state'

/** The jobs that one limit counts: those under a queue, or one member's among them. */
export interface Tally {
  queue: Queue
  member: string | null
  counts: Record<JobLimit, number>
}

export const countsAsRunning = (job: QueuedJob): boolean =>
  job.bookings.size + job.claims.size > 0 || (job.hasStarted && job.demand.taskCount > 1)

export class JobCounts {
  private readonly tallies = new Map<Queue, Map<string | null, Tally>>()

  constructor(
    private readonly plan: QueuePlan,
    private readonly limitsOf: (queue: Queue) => QueueJobLimits,
  ) {}

  /** Only queues that have a limit keep count. */
  talliesFor(leaf: Queue, { member, part, taskCount }: Demand): Tally[] {
    // A job of many tasks is running from its first start, and its first part counts for all of it.
    if (part && taskCount > 1) return []
    const { sharedJobLimit, namedLimits } = this.plan
    const isLimited = (queue: Queue) =>
      queue.config.limits ??
      queue.config.memberLimits ??
      (isLeaf(queue) ? sharedJobLimit : !queue.parent && namedLimits.length > 0)
    return leaf.lineage
      .filter(isLimited)
      .flatMap((queue) => [this.tally(queue, null), this.tally(queue, member)])
  }

  count(job: QueuedJob, sign: 1 | -1): void {
    const running = countsAsRunning(job) ? sign : 0
    for (const { counts } of job.tallies) {
      counts.acceptedJobs += job.demand.part ? 0 : sign
      counts.runningJobs += running
      counts.activeTasks += running * job.demand.taskCount
    }
  }

  checkAccepts({ tallies, demand }: QueuedJob, isAccepted: boolean): void {
    for (const tally of tallies) {
      const { acceptedJobs = Infinity, activeTasks = Infinity } = this.limits(tally)
      const where = { queue: tally.queue.path, member: tally.member }
      if (tally.counts.acceptedJobs >= acceptedJobs + Number(isAccepted))
        throw new Refusal('tooManyJobs', { ...where, most: acceptedJobs }, 'queue')
      if (demand.taskCount > activeTasks)
        throw new Refusal('tooManyTasks', { ...where, most: activeTasks }, 'queue')
    }
  }

  /** For a running job that is to get more tasks. */
  checkGrowth({ tallies }: QueuedJob, tasks: number): void {
    for (const tally of tallies) {
      const { activeTasks: most = Infinity } = this.limits(tally)
      if (tally.counts.activeTasks + tasks > most)
        throw new Refusal('activeTasksLimit', { queue: tally.queue.path, member: tally.member, most })
    }
  }

  holdOn(job: QueuedJob): WaitingReason | undefined {
    if (countsAsRunning(job)) return undefined
    for (const tally of job.tallies) {
      const { runningJobs = Infinity, activeTasks = Infinity } = this.limits(tally)
      const where = { queue: tally.queue.path, member: tally.member }
      if (tally.counts.runningJobs >= runningJobs)
        return notice('runningJobsLimit', { ...where, most: runningJobs })
      if (tally.counts.activeTasks + job.demand.taskCount > activeTasks)
        return notice('activeTasksLimit', { ...where, most: activeTasks })
    }
    return undefined
  }

  private limits({ queue, member }: Tally): JobLimits {
    const limits = this.limitsOf(queue)
    return member === null ? limits.whole : limitsOfMember(limits, queue, member, this.plan)
  }

  private tally(queue: Queue, member: string | null): Tally {
    const ofQueue = this.tallies.get(queue) ?? new Map<string | null, Tally>()
    const tally = ofQueue.get(member) ?? {
      queue,
      member,
      counts: { acceptedJobs: 0, runningJobs: 0, activeTasks: 0 },
    }
    this.tallies.set(queue, ofQueue.set(member, tally))
    return tally
  }
}
