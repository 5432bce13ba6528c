import { Refusal } from '../model/notices'
import { initialPlan, MAX_DEPTH, MAX_QUEUES, newQueue, weight, type QueuePlan } from '../model/queues/config'
import { checkPlan } from '../model/queues/problems'
import { isLeaf, listQueues } from '../model/queues/tree'
import type { Scenario } from './scenario-schema'

/** A new lab's settings, with the queues that the jobs name, which share equally at each level. */
function planWith(names: Set<string>): QueuePlan {
  const plan = initialPlan()
  if ([...names].every((name) => name === 'default')) return plan
  const paths = [...names].map((name) => name.replace(/^root\./, '').split('.'))
  if (paths.length > MAX_QUEUES || paths.some(({ length }) => length > MAX_DEPTH))
    throw new Refusal('tooManyQueues', { most: MAX_QUEUES, deepest: MAX_DEPTH })
  const lastParts = new Set(paths.filter(({ length }) => length > 1).map((parts) => parts.at(-1)))
  plan.root.children = []
  for (const parts of paths) {
    if (parts.length === 1 && lastParts.has(parts[0]) && names.has(parts.join())) continue
    let parent = plan.root
    for (const name of parts) {
      const found = parent.children.find((child) => child.name === name)
      const child = found ?? newQueue(name, weight(1))
      if (!found) parent.children.push(child)
      parent = child
    }
  }
  const leaves = listQueues(plan.root).filter(isLeaf)
  const { path = '' } = leaves.find(({ config }) => config.name === 'default') ?? leaves[0] ?? {}
  return { ...plan, defaultQueue: path }
}

export function planOf({ queues, jobs }: Scenario): QueuePlan {
  const plan = queues ?? planWith(new Set(jobs.map(({ queue }) => queue ?? 'default')))
  checkPlan(plan)
  return plan
}
