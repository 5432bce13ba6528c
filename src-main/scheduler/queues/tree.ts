import { isLeaf, resolveQueues, shareOf, type QueueConfig, type ResolvedQueue } from '../../model/queues'
import {
  dominantShare,
  noResources,
  RESOURCE_KINDS,
  type ResourceKind,
  type Resources,
} from '../../model/resources'
import { Leaf } from './leaf'

export class Queue {
  readonly children: Queue[] = []
  /** This queue, then its ancestors. */
  readonly lineage: Queue[]
  readonly leaf: Leaf | undefined
  readonly used = noResources()
  maximum = noResources()
  runningTasks = 0
  waitingTasks = 0
  parkedIn = -1

  constructor(
    readonly resolved: ResolvedQueue,
    parent: Queue | undefined,
  ) {
    this.lineage = [this, ...(parent?.lineage ?? [])]
    this.leaf = isLeaf(resolved) ? new Leaf(this) : undefined
    parent?.children.push(this)
  }

  resize(total: Resources): void {
    this.maximum = shareOf(total, this.resolved.maximum)
  }
}

export function buildTree(root: QueueConfig): Map<string, Queue> {
  const queues = new Map<string, Queue>()
  for (const resolved of resolveQueues(root).values()) {
    queues.set(resolved.path, new Queue(resolved, resolved.parent && queues.get(resolved.parent.path)))
  }
  return queues
}

/** Serves first the sibling that has least of its guarantee. Queues without one take what is left. */
export function compareSiblings(a: Queue, b: Queue, total: Resources): number {
  const [guaranteeA, guaranteeB] = [a.resolved.guarantee, b.resolved.guarantee]
  const [shareA, shareB] = [dominantShare(a.used, total), dominantShare(b.used, total)]
  if (guaranteeA === 0 || guaranteeB === 0) return guaranteeB - guaranteeA || shareA - shareB
  return shareA / guaranteeA - shareB / guaranteeB || guaranteeB - guaranteeA
}

/** The queue whose maximum one more task would cross. With `whenEmpty`, even if nothing else ran. */
export function maximumInTheWay(
  { lineage }: Queue,
  request: Resources,
  whenEmpty = false,
): { queue: string; resource: ResourceKind; maximum: number } | undefined {
  for (const { resolved, used, maximum } of lineage) {
    // Where the maximum is the whole lab, the nodes give the better reason.
    if (resolved.maximum === 1) break
    const resource = RESOURCE_KINDS.find(
      (kind) => request[kind] > 0 && (whenEmpty ? 0 : used[kind]) + request[kind] > maximum[kind],
    )
    if (resource) return { queue: resolved.path, resource, maximum: maximum[resource] }
  }
  return undefined
}
