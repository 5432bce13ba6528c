import type { Resources } from '../model/resources'
import type { Host } from './placement/host'
import type { Leaf, MemberShare } from './queues/leaf'

/** What the scheduler needs to know of a job. Every task of a job asks for the same. */
export interface Demand {
  id: number
  member: string
  queue: string
  request: Resources
  taskCount: number
  /** The name of the only node that may take it. */
  node?: string
}

export interface QueuedJob extends Demand {
  leaf: Leaf
  share: MemberShare
  waitingTasks: number
  bookings: Set<Booking>
}

/** The room that one running task has on one node. */
export interface Booking {
  job: QueuedJob
  host: Host
  /** The larger of the request and the use, so a slow starter keeps its room and a greedy one is counted. */
  held: Resources
}
