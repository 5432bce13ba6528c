import { known } from '../../../model/known'
import type { Guarantee, Maximum, OrderingName, QueuePlan } from '../../../model/queues/config'
import { jobLimitsOf } from '../../../model/queues/limits'
import { resolveShares, statedFor, type Fractions } from '../../../model/queues/shares'
import { isLeaf, listQueues, type Queue } from '../../../model/queues/tree'
import { mapResources, type Resources } from '../../../model/resources'
import { aclTexts } from '../acl'
import { isLiteralName, tidy, UNLIMITED } from '../values'
import { element, valueElement, type Written } from '../xml-writing'
import { placementLines } from './placement'
import { amountsText, percentagesText } from './resources'

const NEAREST_POLICY: Record<OrderingName, string> = {
  fair: 'fair',
  roundRobin: 'fair',
  drf: 'drf',
  fifo: 'fifo',
  strictFifo: 'fifo',
  shortestFirst: 'fifo',
}

interface Context {
  plan: QueuePlan
  fractions: Map<Queue, Fractions>
  /** What the file's defaults say. */
  usual: { policy: string; driverPercent: number }
}

const fraction = (percent: number | undefined) => (percent === undefined ? undefined : tidy(percent / 100))
const timeout = (seconds: number | null | undefined) =>
  seconds === null ? UNLIMITED : seconds && Math.round(seconds)

function amountsIn(measure: Guarantee | Maximum): Partial<Resources> {
  const parts = measure.unit === 'each' ? Object.entries(measure.of) : []
  return Object.fromEntries(
    parts.filter(([, { unit }]) => unit === 'amount').map(([kind, { value }]) => [kind, value]),
  )
}

/**
 * Percentages become weights, and weights beside them divide what is left of 100. An amount becomes a
 * minimum with no weight. That divides a lab of any size as before.
 */
function weightsInside({ children }: Queue): number[] {
  const asked = children.map(({ config }) => statedFor(config.guarantee, 'memoryMiB'))
  const sumOf = (wanted: string) =>
    asked.reduce((sum, { unit, value }) => sum + (unit === wanted ? value : 0), 0)
  const [percents, weights] = [sumOf('percent'), sumOf('weight')]
  const scale = percents > 0 && weights > 0 ? Math.max(0, 100 - percents) / weights : 1
  return asked.map(({ unit, value }) =>
    unit === 'amount' ? 0 : tidy(value * (unit === 'weight' ? scale : 1)),
  )
}

/** The format has amounts or percentages of the lab, and cannot mix them. */
function maximumText(maximum: Maximum, resolved: Resources): string | undefined {
  const amounts = amountsIn(maximum)
  if (maximum.unit === 'each' && Object.keys(amounts).length === Object.keys(maximum.of).length)
    return amountsText(amounts)
  return percentagesText(
    mapResources((kind) => {
      const part = maximum.unit === 'each' ? maximum.of[kind] : maximum
      if (part?.unit === 'labPercent') return part.value
      return !part || (part.unit === 'percent' && part.value === 100) ? 100 : resolved[kind] * 100
    }),
  )
}

/** Hadoop's switch protects a whole subtree, with no exceptions. */
const isAllProtected = (queue: Queue): boolean =>
  queue.settings.preemptible === 'off' && queue.children.every(isAllProtected)

function leafLines({ settings }: Queue, { usual }: Context): string[] {
  const policy = NEAREST_POLICY[settings.ordering]
  return [
    ...valueElement('schedulingPolicy', policy === usual.policy ? undefined : policy),
    ...valueElement(
      'maxAMShare',
      settings.driverPercent === usual.driverPercent ? undefined : fraction(settings.driverPercent),
    ),
  ]
}

function queueLines(
  queue: Queue,
  weight: number | undefined,
  context: Context,
  isProtectedAbove = false,
): string[] {
  const { config, parent } = queue
  const { guarantee, maximum } = known(context.fractions.get(queue))
  const { submit, admin } = aclTexts(queue)
  const isWeighted = statedFor(config.guarantee, 'memoryMiB').unit === 'weight'
  const minimum = { ...(isWeighted && config.minimum), ...amountsIn(config.guarantee) }
  const isProtected = isProtectedAbove || isAllProtected(queue)
  // Hadoop's default is never, so root's timeout is always spelled out.
  const { guaranteeTimeoutSeconds } = parent ? config : queue.settings
  const weights = weightsInside(queue)
  return element('queue', { name: parent ? config.name : 'root' }, [
    ...valueElement('weight', weight),
    ...valueElement('minResources', parent && amountsText(minimum)),
    ...valueElement('maxResources', maximumText(config.maximum, maximum)),
    ...valueElement(
      'maxRunningApps',
      jobLimitsOf(queue, guarantee.memoryMiB, context.plan).whole.runningJobs,
    ),
    // Hadoop allows drf only under drf, and it is how Labyard compares queues.
    ...(isLeaf(queue) ? leafLines(queue, context) : valueElement('schedulingPolicy', 'drf')),
    ...valueElement('aclSubmitApps', submit),
    ...valueElement('aclAdministerApps', admin),
    ...valueElement('minSharePreemptionTimeout', timeout(guaranteeTimeoutSeconds)),
    ...valueElement('fairSharePreemptionTimeout', timeout(config.fairShareTimeoutSeconds)),
    ...valueElement('fairSharePreemptionThreshold', fraction(config.fairShareThresholdPercent)),
    ...valueElement('allowPreemptionFrom', isProtected && !isProtectedAbove ? false : undefined),
    ...queue.children.flatMap((child, index) => queueLines(child, weights[index], context, isProtected)),
  ])
}

export function writeFair(plan: QueuePlan, total: Resources): Written {
  const root = known(listQueues(plan.root)[0])
  // Hadoop does not accept fifo as the default.
  const usual = {
    policy: root.settings.ordering === 'drf' ? 'drf' : 'fair',
    driverPercent: root.settings.driverPercent,
  }
  const users = plan.namedLimits.filter(
    ({ member, runningJobs }) => isLiteralName(member) && runningJobs !== undefined,
  )
  const lines = [
    ...valueElement('defaultQueueSchedulingPolicy', usual.policy),
    ...valueElement('queueMaxAMShareDefault', fraction(usual.driverPercent)),
    ...valueElement('userMaxAppsDefault', plan.root.memberLimits?.runningJobs),
    ...queueLines(root, undefined, { plan, fractions: resolveShares(root, '', total), usual }),
    ...users.flatMap(({ member, runningJobs }) =>
      element('user', { name: member }, valueElement('maxRunningApps', runningJobs)),
    ),
    ...placementLines(plan),
  ]
  return { lines: element('allocations', {}, lines), notices: [] }
}
