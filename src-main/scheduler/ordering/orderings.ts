import type { OrderingName } from '../../model/queues/config'
import { dominantShare } from '../../model/resources'
import type { Seat } from '../state'

/** How a leaf chooses between its waiting jobs. To add one, name it in the model and write it here. */
export interface Ordering {
  /**
   * Negative if `a` goes first. Jobs that differ only in age are never compared: the older goes first.
   * So a job's age may raise it, but never lower it, and what its tasks ask for plays no part.
   */
  compare(a: Seat, b: Seat, now: number): number
  /** Nothing overtakes a job that waits for room. */
  strict?: true
  /** Running tasks are paused in turn for those that wait. */
  sliced?: true
  /** Each member has a fair share that can be taken back from the others. */
  betweenMembers?: true
  onStart?(seat: Seat, now: number): void
}

const UNKNOWN_LENGTH_SECONDS = 3600

const byAge = (a: Seat, b: Seat): number => a.job.demand.id - b.job.demand.id
const byPriority = (a: Seat, b: Seat): number => b.priority - a.priority
const memberShare = ({ member, partition }: Seat): number =>
  member.dominantShare(partition.compared) / member.weight
const recentUse = ({ member, partition }: Seat, now: number): number =>
  member.recentUse(now, partition.compared) / member.weight
// Every task asks for memory, and most waiting jobs hold nothing.
const jobShare = ({ job: { held }, partition }: Seat): number =>
  held.memoryMiB && dominantShare(held, partition.compared)
const priorityWeight = ({ priority }: Seat): number => (priority >= 0 ? 1 + priority : 1 / (1 - priority))

const fair: Ordering = {
  betweenMembers: true,
  compare: (a, b, now) =>
    (a.member === b.member
      ? byPriority(a, b) || jobShare(a) - jobShare(b)
      : memberShare(a) - memberShare(b) || recentUse(a, now) - recentUse(b, now)) || byAge(a, b),
}

const fifo: Ordering = { compare: (a, b) => byPriority(a, b) || byAge(a, b) }

const drf: Ordering = {
  compare: (a, b, now) =>
    jobShare(a) / priorityWeight(a) - jobShare(b) / priorityWeight(b) || fifo.compare(a, b, now),
}

const lengthOf = ({ job: { demand } }: Seat): number =>
  demand.timeLimitSeconds ?? demand.pastSeconds ?? UNKNOWN_LENGTH_SECONDS
/** A member who has been away starts level with the others, not ahead of them. */
const servedTo = ({ member, leaf }: Seat): number => Math.max(member.served, leaf.served)
/** Each second of waiting is worth a second of length, and a member pays for all that they have started. */
const finishTag = (seat: Seat): number => servedTo(seat) + lengthOf(seat) + seat.job.demand.submittedAt / 1000

const shortestFirst: Ordering = {
  compare: (a, b) => byPriority(a, b) || finishTag(a) - finishTag(b) || byAge(a, b),
  onStart(seat) {
    seat.member.served = servedTo(seat) + lengthOf(seat)
    const waiting = [...seat.leaf.members.values()].filter(({ waitingTasks }) => waitingTasks > 0)
    seat.leaf.served = Math.max(
      seat.leaf.served,
      Math.min(seat.member.served, ...waiting.map(({ served }) => served)),
    )
  },
}

const roundRobin: Ordering = {
  sliced: true,
  compare: (a, b) => a.since - b.since || byPriority(a, b) || byAge(a, b),
  onStart: (seat, now) => (seat.since = now),
}

const BY_NAME: Record<OrderingName, Ordering> = {
  fair,
  fifo,
  strictFifo: { ...fifo, strict: true },
  drf,
  shortestFirst,
  roundRobin,
}

export const orderingOf = ({ leaf }: Pick<Seat, 'leaf'>): Ordering => BY_NAME[leaf.queue.settings.ordering]
