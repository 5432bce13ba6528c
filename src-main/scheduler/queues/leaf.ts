import { addTo, dominantShare, noResources, type Resources } from '../../model/resources'
import type { QueuedJob } from '../state'
import type { Queue } from './tree'

const RECENT_USE_HALF_LIFE_MS = 3_600_000

/** What one member holds in one leaf. */
export class MemberShare {
  readonly used = noResources()
  runningTasks = 0
  waitingTasks = 0
  /** The dominant share, averaged with more weight on the recent past. */
  recentUse = 0
  private accruedAt = 0

  accrue(now: number, total: Resources): void {
    if (now <= this.accruedAt) return
    const kept = 0.5 ** ((now - this.accruedAt) / RECENT_USE_HALF_LIFE_MS)
    this.recentUse = this.recentUse * kept + dominantShare(this.used, total) * (1 - kept)
    this.accruedAt = now
  }

  book(request: Resources, tasks: number): void {
    addTo(this.used, request, tasks)
    this.runningTasks += tasks
  }
}

/** Waiting jobs that differ only in age. If the oldest cannot start, none can, so a pass looks only at it. */
export interface Lane {
  jobs: [QueuedJob, ...QueuedJob[]]
  parkedIn: number
}

function laneKey({ id, member, request, node, taskCount }: QueuedJob): string {
  // A job of many tasks has a share of its own that changes, so it has a lane of its own.
  return taskCount > 1 ? String(id) : JSON.stringify([member, request, node])
}

export class Leaf {
  readonly lanes = new Map<string, Lane>()
  readonly members = new Map<string, MemberShare>()

  constructor(readonly queue: Queue) {}

  shareOf(member: string): MemberShare {
    const share = this.members.get(member) ?? new MemberShare()
    this.members.set(member, share)
    return share
  }

  enter(job: QueuedJob): void {
    const key = laneKey(job)
    const lane = this.lanes.get(key)
    if (lane) lane.jobs.splice(lane.jobs.findLastIndex(({ id }) => id < job.id) + 1, 0, job)
    else this.lanes.set(key, { jobs: [job], parkedIn: -1 })
  }

  leave(job: QueuedJob): void {
    const key = laneKey(job)
    const jobs: QueuedJob[] = this.lanes.get(key)?.jobs ?? []
    if (jobs.length > 1) jobs.splice(jobs.indexOf(job), 1)
    else this.lanes.delete(key)
  }
}
