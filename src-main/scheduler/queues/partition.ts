import { known } from '../../model/known'
import type { QueuePlan } from '../../model/queues/config'
import { memberWeight } from '../../model/queues/limits'
import { amountsOf, resolveShares, shareIn, weightOf } from '../../model/queues/shares'
import { isLeaf, type Queues } from '../../model/queues/tree'
import {
  mapResources,
  noResources,
  RESOURCE_KINDS,
  sumResources,
  type Resources,
} from '../../model/resources'
import type { Host } from '../placement/host'
import { HostTree } from '../placement/host-tree'
import { MemberShare, QueueShare } from './usage'

/**
 * The nodes of one label, with their own copy of the queue tree. A label that lends its idle nodes has a
 * second partition, in which jobs without a label are counted as guests.
 */
export class Partition {
  readonly shares = new Map<string, QueueShare>()
  readonly root: QueueShare
  readonly leaves: QueueShare[]
  total = noResources()
  /** The resources that shares are compared in. The others are zero here. */
  compared = noResources()
  /** The other partition over the same nodes. */
  twin: Partition | undefined
  /** The nodes that have a reservation. */
  reservations = 0
  private madeTrees: Partition['trees'] | undefined

  constructor(
    readonly label: string,
    readonly isForGuests: boolean,
    readonly hosts: Host[],
    readonly plan: QueuePlan,
    queues: Queues,
  ) {
    for (const queue of queues.values()) {
      this.shares.set(queue.path, new QueueShare(queue, queue.parent && this.shares.get(queue.parent.path)))
    }
    this.root = this.share('root')
    this.leaves = [...this.shares.values()].filter(({ queue }) => isLeaf(queue))
    for (const { children } of this.shares.values()) {
      const weights = children.map(({ queue }) => weightOf(shareIn(queue.config, this.guaranteeLabel)))
      if (!weights.includes(null)) children.forEach((child, index) => (child.weight = known(weights[index])))
    }
    this.resize()
  }

  /** Made when first used, since a node tells only one tree of its changes and a ledger may be only a trial. */
  get trees(): { withCards: HostTree; plain: HostTree } {
    if (this.isForGuests) return known(this.twin).trees
    return (this.madeTrees ??= {
      withCards: new HostTree(this.hosts.filter(({ offer }) => offer.gpus > 0)),
      plain: new HostTree(this.hosts.filter(({ offer }) => offer.gpus === 0)),
    })
  }

  share(path: string): QueueShare {
    return known(this.shares.get(path))
  }

  memberIn(leaf: QueueShare, name: string): MemberShare {
    const member = leaf.members.get(name) ?? new MemberShare(memberWeight(leaf.queue.settings, name))
    leaf.members.set(name, member)
    return member
  }

  resize(): void {
    const total = (this.total = sumResources(
      this.hosts.filter(({ node }) => !node.lost).map(({ offer }) => offer),
    ))
    this.compared =
      this.plan.compareBy === 'memory' ? { ...noResources(), memoryMiB: total.memoryMiB } : total
    const own = resolveShares(this.root.queue, this.label, total)
    const guaranteed = this.isForGuests ? resolveShares(this.root.queue, this.guaranteeLabel, total) : own
    const exactly = (fractions: Resources) => mapResources((kind) => fractions[kind] * total[kind])

    for (const share of this.shares.values()) {
      share.fractions = known(own.get(share.queue))
      share.maximum = amountsOf(share.fractions.maximum, total)
      share.hasMaximum = RESOURCE_KINDS.some((kind) => share.fractions.maximum[kind] < 1)
      share.guarantee = exactly(known(guaranteed.get(share.queue)).guarantee)
      share.minimum = exactly(share.fractions.minimum)
      share.forget()
      for (const member of share.members.values()) member.forget()
    }
  }

  /** Guests are served in the proportions that they have at home. */
  private get guaranteeLabel(): string {
    return this.isForGuests ? '' : this.label
  }
}

/** The largest ratio of `used` to `entitlement` in any compared resource. Infinite with no entitlement at all. */
export function loadOf(used: Resources, entitlement: Resources, compared: Resources): number {
  let load = -1
  if (compared.cpuMilli > 0 && entitlement.cpuMilli > 0) load = used.cpuMilli / entitlement.cpuMilli
  if (compared.memoryMiB > 0 && entitlement.memoryMiB > 0)
    load = Math.max(load, used.memoryMiB / entitlement.memoryMiB)
  if (compared.gpus > 0 && entitlement.gpus > 0) load = Math.max(load, used.gpus / entitlement.gpus)
  return load < 0 ? Infinity : load
}
