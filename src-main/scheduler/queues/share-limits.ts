import { notice, type WaitingReason } from '../../model/notices'
import { driverLimits, memberLimit } from '../../model/queues/limits'
import {
  dominantShare,
  mapResources,
  RESOURCE_KINDS,
  type ResourceKind,
  type Resources,
} from '../../model/resources'
import type { Seat } from '../state'
import type { Partition } from './partition'
import type { QueueShare, Usage } from './usage'

type Counting = (usage: Usage, kind: ResourceKind) => number

/** Which part of a queue's holdings is set against its maximum. */
export const COUNTING = {
  /** For a new start: everything that is there or promised. */
  all: (usage, kind) => usage.used[kind] + usage.leaving[kind],
  /** For a claim that is about to be used. */
  occupied: (usage, kind) => usage.used[kind] + usage.leaving[kind] - usage.claimed[kind],
  /** For a claim that waits for tasks to leave. */
  staying: (usage, kind) => usage.used[kind],
  nothing: () => 0,
} satisfies Record<string, Counting>

/** By how much one more task would take `share` past its maximum. Zero or less if it would not. */
function excess(
  { partition, need }: Seat,
  share: QueueShare,
  kind: ResourceKind,
  counting: Counting,
): number {
  // Where the maximum is the whole partition, the nodes give the better reason.
  if (need[kind] === 0 || share.fractions.maximum[kind] >= 1) return 0
  const twin = partition.twin?.share(share.queue.path)
  return counting(share, kind) + (twin ? counting(twin, kind) : 0) + need[kind] - share.maximum[kind]
}

/** A claim may be waiting for the memory of a paused task, so it must not keep that task from finishing. */
export const countingFor = (seat: Seat): Counting => (seat.paused ? COUNTING.occupied : COUNTING.all)

/** What has to go before one more task is within every maximum above it. Zero or less where nothing has to. */
export const excessOverMaximums = (seat: Seat, counting: Counting): Resources =>
  mapResources((kind) => Math.max(...seat.leaf.lineage.map((share) => excess(seat, share, kind, counting))))

export function maximumInTheWay(seat: Seat, counting = countingFor(seat)) {
  for (const share of seat.leaf.lineage) {
    if (!share.hasMaximum) continue
    for (const resource of RESOURCE_KINDS) {
      if (excess(seat, share, resource, counting) > 0)
        return { queue: share.queue.path, resource, maximum: share.maximum[resource] }
    }
  }
  return undefined
}

/** YARN's limits are written in memory, so a dominant share is expressed as that part of the memory. */
const inMiB = ({ compared, total }: Partition, amount: Resources): number =>
  dominantShare(amount, compared) * total.memoryMiB
const SLACK_MIB = 1e-3

function memberHold({ partition, leaf, member, job }: Seat): WaitingReason | undefined {
  const { settings, path } = leaf.queue
  if (settings.memberMinimumPercent === 100 && settings.memberFactor === null && member.weight >= 1)
    return undefined
  const load = {
    guarantee: inMiB(partition, leaf.guarantee),
    maximum: inMiB(partition, leaf.maximum),
    used: 0,
    usedByActive: 0,
    weightOfActive: 0,
  }
  for (const { used, waitingTasks, weight } of leaf.members.values()) {
    load.used += inMiB(partition, used)
    if (waitingTasks === 0) continue
    load.usedByActive += inMiB(partition, used)
    load.weightOfActive += weight
  }
  const limit = memberLimit(load, settings, job.demand.member, partition.plan)
  if (inMiB(partition, member.used) <= limit + SLACK_MIB) return undefined
  return notice('memberLimit', {
    queue: path,
    member: job.demand.member,
    percent: (100 * limit) / partition.total.memoryMiB,
  })
}

function driverHold({ partition, leaf, member, need }: Seat): WaitingReason | undefined {
  const held = inMiB(partition, leaf.drivers)
  // The first always starts, or a small queue could never run one.
  if (held === 0) return undefined
  const othersHold = inMiB(partition, partition.root.used) - inMiB(partition, leaf.used)
  const guarantee = inMiB(partition, leaf.guarantee)
  const reach =
    partition.label === ''
      ? Math.min(inMiB(partition, leaf.maximum), partition.total.memoryMiB - othersHold)
      : 0
  const activeMembers = [...leaf.members.values()].filter(({ waitingTasks }) => waitingTasks > 0).length
  const { whole, eachMember } = driverLimits(
    { guarantee, reach, activeMembers },
    leaf.queue.settings,
    partition.plan,
  )
  const [more, own] = [inMiB(partition, need) - SLACK_MIB, inMiB(partition, member.drivers)]
  return held + more > whole || (own > 0 && own + more > eachMember)
    ? notice('driversLimit', { queue: leaf.queue.path })
    : undefined
}

/** These limits move as others in the leaf start and stop. They do not bind guests, who use only idle nodes. */
export function shareHold(seat: Seat): WaitingReason | undefined {
  if (seat.partition.isForGuests || seat.paused) return undefined
  return memberHold(seat) ?? (seat.job.demand.driver ? driverHold(seat) : undefined)
}
