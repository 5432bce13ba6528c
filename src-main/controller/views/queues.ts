import type { Holding, QueueShares, QueueView } from '../../contract/views'
import { known } from '../../model/known'
import type { QueuePlan } from '../../model/queues/config'
import {
  amountsOf,
  percentOf,
  resolveShares,
  shareIn,
  weightOf,
  type Fractions,
} from '../../model/queues/shares'
import { isLeaf, listQueues, stoppedBy, type Queue } from '../../model/queues/tree'
import { mapResources, sumResources } from '../../model/resources'
import { updateFairShares } from '../../scheduler/queues/fair-shares'
import { occupied, type Usage } from '../../scheduler/queues/usage'
import type { Lab } from '../lab'

function sharesOf(queue: Queue, fractions: Fractions, label: string, plan: QueuePlan): QueueShares {
  return {
    path: queue.path,
    leaf: isLeaf(queue),
    isDefault: queue.path === plan.defaultQueue,
    state: stoppedBy(queue) ? 'stopped' : 'open',
    guaranteedPercent: percentOf(fractions.guarantee),
    maximumPercent: percentOf(fractions.maximum),
    weight: queue.parent ? weightOf(shareIn(queue.config, label)) : null,
  }
}

/** What a plan that is not in force would give the lab's unlabelled nodes. */
export function previewOf({ context }: Lab, plan: QueuePlan): QueueShares[] {
  const { total } = context.scheduler.ledger.partition('')
  const shares = resolveShares(known(listQueues(plan.root)[0]), '', total)
  return [...shares].map(([queue, fractions]) => sharesOf(queue, fractions, '', plan))
}

/** Guests count as use of the nodes that they are on. They wait, and have their share, at home. */
export function holdingOf(own: Usage | undefined, guest: Usage | undefined): Holding {
  return {
    used: sumResources([own, guest].flatMap((usage) => (usage ? occupied(usage) : []))),
    wanted: sumResources(own ? [own.wanted, own.claimed] : []),
    fairShare: mapResources((kind) => Math.round(own?.fairShare[kind] ?? 0)),
    runningTasks: (own?.runningTasks ?? 0) + (guest?.runningTasks ?? 0),
    waitingTasks: own?.waitingTasks ?? 0,
  }
}

const isBusy = ({ runningTasks, waitingTasks }: Holding): boolean => runningTasks + waitingTasks > 0

export function queueList({ context }: Lab, label: string): QueueView[] {
  const { ledger } = context.scheduler
  const partition = ledger.partitions().find((candidate) => candidate.label === label)
  if (!partition) return []
  updateFairShares(partition)
  return [...partition.shares.values()].map((share) => {
    const guests = partition.twin?.share(share.queue.path)
    const names = [...new Set([...share.members.keys(), ...(guests?.members.keys() ?? [])])].sort()
    return {
      ...sharesOf(share.queue, share.fractions, label, ledger.plan),
      ...holdingOf(share, guests),
      guaranteed: amountsOf(share.fractions.guarantee, partition.total),
      maximum: share.maximum,
      members: names
        .map((name) => ({ name, ...holdingOf(share.members.get(name), guests?.members.get(name)) }))
        .filter(isBusy),
    }
  })
}
