import { RESOURCE_KINDS, type Resources } from '../../model/resources'
import { loadOf, type Partition } from '../queues/partition'
import type { QueueShare } from '../queues/usage'

/** How well served a queue is. Lower goes first, field by field. */
export interface Standing {
  /** Below its minimum, ordinary, or entitled only to leftovers. */
  tier: 0 | 1 | 2
  load: number
  /** The sum of its shares, so that the next resource decides a tie. */
  breadth: number
  isAtGuarantee: boolean
}

export function standingOf(share: QueueShare, used: Resources, { compared }: Partition): Standing {
  const ofGuarantee = loadOf(used, share.guarantee, compared)
  const isAtGuarantee = ofGuarantee >= 1
  const cpuMilli = compared.cpuMilli > 0 ? used.cpuMilli / compared.cpuMilli : 0
  const memoryMiB = compared.memoryMiB > 0 ? used.memoryMiB / compared.memoryMiB : 0
  const gpus = compared.gpus > 0 ? used.gpus / compared.gpus : 0
  const breadth = (cpuMilli + memoryMiB + gpus) / (share.weight || 1)

  const { minimum } = share
  if (minimum.cpuMilli + minimum.memoryMiB + minimum.gpus > 0) {
    const parts = { cpuMilli, memoryMiB, gpus }
    const [leading] = RESOURCE_KINDS.filter((kind) => compared[kind] > 0 && minimum[kind] > 0).sort(
      (a, b) => parts[b] - parts[a],
    )
    if (leading && used[leading] < minimum[leading])
      return { tier: 0, load: used[leading] / minimum[leading], breadth, isAtGuarantee }
  }
  const dominant = Math.max(cpuMilli, memoryMiB, gpus)
  const load = share.weight === undefined ? ofGuarantee : dominant / share.weight
  return Number.isFinite(load)
    ? { tier: 1, load, breadth, isAtGuarantee }
    : { tier: 2, load: dominant, breadth, isAtGuarantee }
}

export const standing = (share: QueueShare, partition: Partition): Standing =>
  (share.standing ??= standingOf(share, share.used, partition))

export function compareStandings(a: QueueShare, ofA: Standing, b: QueueShare, ofB: Standing): number {
  // As in YARN's priority-utilization: priority decides, but never against a queue that is short of its guarantee.
  const byPriority =
    a.parent?.queue.settings.childOrder === 'priority'
      ? (b.queue.config.priority ?? 0) - (a.queue.config.priority ?? 0)
      : 0
  if (byPriority !== 0) return Number(ofA.isAtGuarantee) - Number(ofB.isAtGuarantee) || byPriority
  return ofA.tier - ofB.tier || ofA.load - ofB.load
}

function oldestIn({ lanes, children, seats }: QueueShare): number {
  if (seats === 0) return Infinity
  const ids = [...lanes.files.map(([lane]) => lane?.oldest ?? Infinity), ...children.map(oldestIn)]
  return ids.reduce((oldest, id) => Math.min(oldest, id))
}

export function siblingOrder(
  parent: QueueShare,
  partition: Partition,
  now: number,
): (a: QueueShare, b: QueueShare) => number {
  if (parent.queue.settings.childOrder === 'age') return (a, b) => oldestIn(a) - oldestIn(b)
  return (a, b) =>
    compareStandings(a, standing(a, partition), b, standing(b, partition)) ||
    standing(a, partition).breadth - standing(b, partition).breadth ||
    a.recentUse(now, partition.compared) - b.recentUse(now, partition.compared) ||
    b.guarantee.memoryMiB - a.guarantee.memoryMiB
}
