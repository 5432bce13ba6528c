import type { CardRequest } from '../model/gpu'
import type { Expected, Placement } from '../model/job'
import type { TaskUsage } from '../model/reading'
import type { Resources } from '../model/resources'
import type { Host } from './placement/host'
import type { Smoothed } from './placement/smoothed'
import type { Tally } from './queues/job-limits'
import type { Partition } from './queues/partition'
import type { MemberShare, QueueShare, Usage } from './queues/usage'

/** What the scheduler needs to know of a job. Tasks that ask for something else are in another part of it. */
export interface Demand {
  id: number
  /** Part 0 stands for the job under the limits on jobs, and the others start only after it has. */
  part?: number
  member: string
  queue: string
  request: Resources
  cards?: CardRequest
  /** Bytes a second. */
  diskRate?: number
  networkRate?: number
  expected?: Expected
  /** The ids of nodes where its command has been failing at once. */
  avoids?: string[]
  /** For each thing that it needs on a node, the ids of the nodes that have it. The controller keeps these true. */
  requires?: { key: string; nodes: Pick<ReadonlySet<string>, 'has'> }[]
  /** Free disk that its files need. */
  diskMiB?: number
  /** Of the whole job. */
  taskCount: number
  priority: number
  restartable: boolean
  placement: Placement
  submittedAt: number
  timeLimitSeconds?: number
  /** How long earlier runs of its command took. */
  pastSeconds?: number
  /** It will ask for more tasks while it runs, so it counts against the drivers' share. */
  driver?: boolean
}

export interface QueuedJob {
  demand: Demand
  /** What each task books: memory as earlier runs needed it, in whole allocation units, and a share as part of a GPU. */
  request: Resources
  /** Includes those that hold a claim. */
  waitingTasks: number
  /** A job of many tasks counts as running from its first start, even between tasks. */
  hasStarted: boolean
  /** What the bookings and claims of all the job's parts ask for. They share this. */
  held: Resources
  bookings: Set<Booking>
  claims: Set<Claim>
  /** Where it waits: in its own partition, then as a guest in any that lend their idle nodes. */
  seats: [Seat, ...Seat[]]
  tallies: Tally[]
}

/** A job's place in one partition's tree. */
export interface Seat {
  job: QueuedJob
  partition: Partition
  leaf: QueueShare
  member: MemberShare
  /** The member's share, the leaf's, then each ancestor's. */
  usages: Usage[]
  /** What it takes to start its next task, or to resume `paused`. */
  need: Resources
  /** Zero where the queue has switched priorities off. */
  priority: number
  /** When it last began to wait for a turn. */
  since: number
  paused?: Booking
  lane: string
}

/** The room that one task has on one node. */
export interface Booking {
  seat: Seat
  host: Host
  request: Resources
  /** By UUID. */
  cards: string[]
  /** How readings name it. */
  attemptId?: string
  usage?: TaskUsage
  recentUse?: Record<'cpuMilli' | 'memoryMiB', Smoothed>
  /** What it takes of its node's room. */
  held: Resources
  /** A `leaving` task has been warned. Its share is already someone else's, but its room is not yet. */
  state: 'running' | 'paused' | 'leaving'
  startedAt: number
  /** When it was started, paused or resumed. */
  changedAt: number
  pausedMs: number
  /** It started in room that this job had reserved, on the promise of giving way to it. */
  yieldsTo?: QueuedJob
  /** Its place in line while it is paused. */
  turn?: Seat
}

/** Room on a node that is kept for a waiting task, and counted as its queue's. */
export interface Claim {
  seat: Seat
  host: Host
  /** Tasks are being preempted for it. Otherwise it is a reservation, which waits for tasks to end. */
  firm: boolean
  /** The cards that a firm claim is waiting for, by UUID. */
  cards?: string[]
  since: number
  /** How often it has given up one node for another. */
  moves: number
  /** When it last looked for a better one. */
  lookedAt?: number
}

export interface Decision {
  kind: 'start' | 'preempt' | 'pause' | 'resume'
  booking: Booking
}

/** Whether its queue lets the job's tasks be taken. */
export function isPreemptible({ job, leaf }: Seat): boolean {
  const { preemptible } = leaf.queue.settings
  return preemptible === 'any' || (preemptible === 'restartable' && job.demand.restartable)
}
