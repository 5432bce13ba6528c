import type { PlanFault } from '../../model/format-notices'
import { known } from '../../model/known'
import { notice, Refusal, type Notice } from '../../model/notices'
import type { QueuePlan } from '../../model/queues/config'
import { planProblems, type PlanProblem } from '../../model/queues/problems'
import { listQueues, resolveQueues, stoppedBy, type Queue } from '../../model/queues/tree'
import { readCapacity } from './capacity/read'
import { readFair } from './fair/read'
import { Reading } from './reading'
import { USUAL_DEFAULT, usualDefault } from './targets'
import { shortened } from './values'
import { parseXml } from './xml-reading'

export type Format = 'capacity' | 'hadoop1' | 'fair'

/** A plan that is not yet known to be valid. */
export interface Draft {
  plan: QueuePlan
  format: Format
  /** Whether the format lets the percentages inside `parent` add up to only `total`. */
  mayFallShort?: (parent: Queue, label: string, total: number) => boolean
}

function contradiction({ queue, field = '', ...cause }: PlanProblem, reading: Reading): Refusal {
  const source = reading.sourceOf(queue ?? '', field)
  return new Refusal('contradictoryFile', {
    queue: queue ?? null,
    key: source ? shortened(source.key) : null,
    line: source?.line ?? null,
    cause: cause as PlanFault,
  })
}

function validate({ plan, mayFallShort }: Draft, reading: Reading): void {
  const queues = resolveQueues(plan.root)
  const problems = planProblems(plan)
  const unexcused = problems.filter((problem) => {
    if (problem.code !== 'guaranteesDoNotAddUp') return true
    const { queue, label, total } = problem.params
    const parent = known(queues.get(queue))
    if (total > 100 || !mayFallShort?.(parent, label, total)) return true
    parent.config.allowUnassigned = true
    return false
  })
  // A shortfall in one resource can hide an excess in another.
  const [problem] = unexcused.length === 0 && problems.length > 0 ? planProblems(plan) : unexcused
  if (problem) throw contradiction(problem, reading)
}

function adviceOn({ root }: QueuePlan, defaultQueue: Queue): Notice[] {
  const queue = defaultQueue.path
  return [
    ...(root.submitAcl?.everyone || root.adminAcl?.everyone ? [notice('rootOpen', {})] : []),
    ...(queue === USUAL_DEFAULT ? [] : [notice('defaultQueueChosen', { queue })]),
    ...(stoppedBy(defaultQueue) ? [notice('defaultQueueStopped', { queue })] : []),
  ]
}

export function readFile(text: string): { plan: QueuePlan; format: Format; notices: Notice[] } {
  const top = parseXml(text)
  const read =
    top.tagName === 'configuration' ? readCapacity : top.tagName === 'allocations' ? readFair : undefined
  if (!read) throw new Refusal('notASchedulerFile', { element: shortened(top.tagName) })

  const reading = new Reading()
  const draft = read(top, reading)
  const { plan, format } = draft
  const defaultQueue = usualDefault(listQueues(plan.root))
  if (!defaultQueue) throw new Refusal('noQueuesInFile', {})
  plan.defaultQueue = defaultQueue.path
  validate(draft, reading)
  return { plan, format, notices: [...adviceOn(plan, defaultQueue), ...reading.notices()] }
}
