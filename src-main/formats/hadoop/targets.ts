import type { QueuePlan, Rule } from '../../model/queues/config'
import { isLeaf, listQueues, stoppedBy, type Queue } from '../../model/queues/tree'

export const USUAL_DEFAULT = 'root.default'

export const forEveryone = (queue: string | null): Rule => ({ match: 'everyone', name: '', queue })
export const isTemplate = (target: string | null): boolean => target?.includes('%') ?? false
export const alwaysDecides = ({ match, queue }: Rule): boolean => match === 'everyone' && !isTemplate(queue)
export const fromRoot = (name: string): string => (/^root(\.|$)/.test(name) ? name : `root.${name}`)

/** The default queue that an import of these queues gets. */
export function usualDefault(queues: Queue[]): Queue | undefined {
  const leaves = queues.filter(isLeaf)
  return (
    leaves.find(({ path }) => path === USUAL_DEFAULT) ?? leaves.find((leaf) => !stoppedBy(leaf)) ?? leaves[0]
  )
}

/** Spells a rule's target as a whole path. A bare name that is a variable, unknown or ambiguous stays as it is. */
export function pathFinder(queues: Queue[]): (target: string) => string {
  const paths = new Map<string, string>()
  for (const { path, config } of queues) paths.set(config.name, paths.has(config.name) ? config.name : path)
  return (target) => (target.includes('.') ? fromRoot(target) : (paths.get(target) ?? target))
}

/** The rules that can be reached, with whole paths. */
export function liveRules(plan: QueuePlan): Rule[] {
  const pathOf = pathFinder(listQueues(plan.root))
  const last = plan.rules.findIndex(alwaysDecides)
  return plan.rules.slice(0, last < 0 ? undefined : last + 1).map(({ match, name, queue }) => ({
    match,
    name: match === 'everyone' ? '' : name,
    queue: queue && pathOf(queue),
  }))
}
