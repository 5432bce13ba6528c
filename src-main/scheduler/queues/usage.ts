import type { Fractions } from '../../model/queues/shares'
import type { Queue } from '../../model/queues/tree'
import { dominantShare, noResources, type Resources } from '../../model/resources'
import type { Standing } from '../ordering/siblings'
import { Lanes } from './lanes'

const RECENT_USE_HALF_LIFE_MS = 3_600_000

/** What a share can be restored to. */
export type Level = 'guarantee' | 'fairShare'

/** What a queue, or a member within a leaf, holds and wants in one partition. */
export class Usage {
  /** What counts against its share: tasks and claims, but not tasks that are leaving. */
  readonly used = noResources()
  readonly claimed = noResources()
  readonly leaving = noResources()
  /** What its waiting and paused tasks would add. */
  readonly wanted = noResources()
  readonly drivers = noResources()
  fairShare = noResources()
  runningTasks = 0
  preemptibleTasks = 0
  waitingTasks = 0
  /** Seats in line, here or below. */
  seats = 0
  shortSince: Partial<Record<Level, number>> = {}
  /** Worked out when first compared after a change. */
  standing: Standing | undefined
  private dominant = NaN
  private recentShare = 0
  private accruedAt = 0

  /** Call when `used`, or what it is compared with, has changed. */
  forget(): void {
    this.standing = undefined
    this.dominant = NaN
  }

  dominantShare(compared: Resources): number {
    if (Number.isNaN(this.dominant)) this.dominant = dominantShare(this.used, compared)
    return this.dominant
  }

  /** The dominant share, averaged with more weight on the recent past. Call it before `used` changes. */
  recentUse(now: number, compared: Resources): number {
    if (now > this.accruedAt) {
      const kept = 0.5 ** ((now - this.accruedAt) / RECENT_USE_HALF_LIFE_MS)
      this.recentShare = this.recentShare * kept + this.dominantShare(compared) * (1 - kept)
      this.accruedAt = now
    }
    return this.recentShare
  }
}

export class MemberShare extends Usage {
  /** Seconds of work started, for the shortest-first ordering. */
  served = 0

  constructor(readonly weight: number) {
    super()
  }
}

const NOTHING: Fractions = {
  guarantee: noResources(),
  maximum: noResources(),
  minimum: noResources(),
  wasCut: false,
}

export class QueueShare extends Usage {
  readonly children: QueueShare[] = []
  /** This queue, then its ancestors. */
  readonly lineage: QueueShare[]
  readonly members = new Map<string, MemberShare>()
  readonly lanes = new Lanes()
  fractions = NOTHING
  /** Not rounded, so that a share of less than one CPU still counts. */
  guarantee = noResources()
  minimum = noResources()
  maximum = noResources()
  /** Less than the whole partition, of something. */
  hasMaximum = false
  /** Its weight, where it and all its siblings have one. */
  weight: number | undefined
  /** What `served` was for the member who started last. */
  served = 0
  /** No task in line here or below needs less. It may be lower than any does, until the line has been empty. */
  smallestNeed = noResources()
  /** When victims were last looked for on its behalf. */
  readonly searchedAt: Record<Level, number> = { guarantee: -1, fairShare: -1 }
  parkedIn = -1

  constructor(
    readonly queue: Queue,
    readonly parent: QueueShare | undefined,
  ) {
    super()
    this.lineage = [this, ...(parent?.lineage ?? [])]
    parent?.children.push(this)
  }
}

/** What its tasks really occupy now. */
export function occupied({ used, claimed, leaving }: Usage): Resources {
  return {
    cpuMilli: used.cpuMilli - claimed.cpuMilli + leaving.cpuMilli,
    memoryMiB: used.memoryMiB - claimed.memoryMiB + leaving.memoryMiB,
    gpus: used.gpus - claimed.gpus + leaving.gpus,
  }
}
