import type { Holding, MemberView, QueueShares, QueueView } from '../../contract/views'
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
import { addTo, mapResources, noResources, sumResources } from '../../model/resources'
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
function holdingOf(own: Usage | undefined, guest: Usage | undefined): Holding {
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

export function memberList({ context, members }: Lab): MemberView[] {
  const nothing = () => ({
    used: noResources(),
    wanted: noResources(),
    fairShare: noResources(),
    runningTasks: 0,
    waitingTasks: 0,
  })
  const views = new Map(members.all.map((member) => [member.name, { ...member, ...nothing() }]))
  for (const partition of context.scheduler.ledger.partitions()) {
    updateFairShares(partition)
    for (const [name, share] of partition.leaves.flatMap((leaf) => [...leaf.members])) {
      const view = views.get(name)
      if (!view) continue
      const holding = partition.isForGuests ? holdingOf(undefined, share) : holdingOf(share, undefined)
      for (const part of ['used', 'wanted', 'fairShare'] as const) addTo(view[part], holding[part])
      view.runningTasks += holding.runningTasks
      view.waitingTasks += holding.waitingTasks
    }
  }
  return [...views.values()].sort((a, b) => a.name.localeCompare(b.name))
}
