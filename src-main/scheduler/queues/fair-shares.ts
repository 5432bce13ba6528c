import { known } from '../../model/known'
import { waterFill, type Claimant } from '../../model/queues/water-fill'
import { noResources, RESOURCE_KINDS, type ResourceKind, type Resources } from '../../model/resources'
import type { Partition } from './partition'
import type { QueueShare, Usage } from './usage'

/** So small that a queue with no weight or guarantee gets only what no other wants. */
const LEFTOVER_WEIGHT = 1e-9

/** What it could use: a parent cannot use what its children's maximums keep from them. */
function needOf(usage: Usage | QueueShare, kind: ResourceKind): number {
  const all = usage.used[kind] + usage.leaving[kind] + usage.wanted[kind]
  if (!('children' in usage) || all === 0) return all
  const usable =
    usage.children.length > 0 ? usage.children.reduce((sum, child) => sum + needOf(child, kind), 0) : all
  return Math.min(usable, usage.maximum[kind])
}

function divide<Part extends Usage>(
  whole: Resources,
  parts: Part[],
  bounds: (part: Part, kind: ResourceKind) => Omit<Claimant, 'most'>,
): void {
  for (const part of parts) part.fairShare = noResources()
  const active = parts.filter(({ runningTasks, waitingTasks }) => runningTasks + waitingTasks > 0)
  for (const kind of active.length > 0 ? RESOURCE_KINDS : []) {
    const shares = waterFill(
      whole[kind],
      active.map((part) => ({ ...bounds(part, kind), most: needOf(part, kind) })),
    )
    active.forEach((part, index) => (part.fairShare[kind] = known(shares[index])))
  }
}

/** Weighted max-min, from the root down to each member: what one does not need goes to the others by weight. */
export function updateFairShares({ root, shares }: Partition): void {
  root.fairShare = root.maximum
  for (const { fairShare, children, members } of shares.values()) {
    divide(fairShare, children, (child, kind) => ({
      weight: (child.weight ?? child.fractions.guarantee[kind]) || LEFTOVER_WEIGHT,
      least: child.guarantee[kind],
    }))
    divide(fairShare, [...members.values()], ({ weight }) => ({ weight, least: 0 }))
  }
}
