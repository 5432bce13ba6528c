import { known } from '../../../model/known'
import { notice } from '../../../model/notices'
import {
  DEFAULTS,
  planAround,
  type Inherited,
  type OrderingName,
  type QueuePlan,
  type Share,
} from '../../../model/queues/config'
import { isLeaf, listQueues, type Queue } from '../../../model/queues/tree'
import type { Resources } from '../../../model/resources'
import { aclTexts } from '../acl'
import { GPU, HADOOP_KINDS, toHadoopAmount } from '../resource-names'
import { isLiteralName, tidy } from '../values'
import { element, valueElement, type Written } from '../xml-writing'
import { withCapacityShares, type ShareStyle } from './convert-shares'
import { HADOOP1, MINIMUM_ALLOCATION, MONITOR_ENABLED, PREEMPTION, YARN } from './keys'
import { legacyBreach, modeOf } from './legacy-mode'
import { limitProperties } from './write-limits'
import { mappingProperties } from './write-mappings'

/** One without a value is not written. */
export type Property = [key: string, value: string | number | boolean | undefined]

const RESOURCE_NAMES = { memoryMiB: 'memory', cpuMilli: 'vcores', gpus: GPU }
const CALCULATORS = { memory: 'DefaultResourceCalculator', dominant: 'DominantResourceCalculator' }
const NEAREST_POLICY: Record<OrderingName, string> = {
  fair: 'fair',
  drf: 'fair',
  roundRobin: 'fair',
  fifo: 'fifo',
  strictFifo: 'fifo',
  shortestFirst: 'fifo',
}

const under = (prefix: string, properties: Property[]): Property[] =>
  properties.map(([key, value]) => [prefix + key, value])

function measureText(measure: Share[keyof Share]): string {
  if (measure.unit !== 'each') return `${measure.value}${measure.unit === 'weight' ? 'w' : ''}`
  const parts = HADOOP_KINDS.flatMap((kind) => {
    const part = measure.of[kind]
    if (!part) return []
    const text =
      part.unit === 'amount'
        ? toHadoopAmount(kind, part.value)
        : part.value + (part.unit === 'weight' ? 'w' : '%')
    return `${RESOURCE_NAMES[kind]}=${text}`
  })
  return parts.length > 0 ? `[${parts.join(',')}]` : '0'
}

function shareProperties({ guarantee, maximum }: Share): Property[] {
  const most = measureText(maximum)
  return [
    ['capacity', measureText(guarantee)],
    ['maximum-capacity', most === '100' ? undefined : most],
  ]
}

/** The settings that Hadoop has a global key for, and one for each leaf. */
const memberProperties = (settings: Inherited): Property[] => [
  ['minimum-user-limit-percent', settings.memberMinimumPercent],
  ['user-limit-factor', settings.memberFactor ?? -1],
  ['maximum-am-resource-percent', tidy(settings.driverPercent / 100)],
]

function leafProperties({ settings }: Queue, globals: Property[]): Property[] {
  const own = memberProperties(settings).filter(([, value], index) => value !== globals[index]?.[1])
  return [['ordering-policy', NEAREST_POLICY[settings.ordering]], ...own]
}

function parentProperties({ settings, children, config }: Queue): Property[] {
  const byPriority = settings.childOrder === 'priority'
  return [
    ['queues', children.map((child) => child.config.name).join(',')],
    ['ordering-policy', byPriority ? 'priority-utilization' : config.childOrder && 'utilization'],
  ]
}

function labelProperties({ config, settings, parent }: Queue): Property[] {
  // Hadoop's root has every label, so a limit on Labyard's root is written on its children.
  const statesLabels = parent && (config.labels !== undefined || (!parent.parent && settings.labels !== null))
  const statesDefault = config.defaultLabel !== undefined || (statesLabels && settings.defaultLabel !== '')
  return [
    ['accessible-node-labels', statesLabels ? (settings.labels?.join(',') ?? '*') || ' ' : undefined],
    ['default-node-label-expression', statesDefault ? settings.defaultLabel || ' ' : undefined],
    ...(config.labelShares ?? []).flatMap((share) =>
      under(`accessible-node-labels.${share.label}.`, shareProperties(share)),
    ),
  ]
}

/** Hadoop adds a queue's weights to its parent's, so those that Labyard's list drops are set back to 1. */
function weightProperties({ config, parent }: Queue): Property[] {
  if (!config.memberWeights) return []
  const inherited = (parent?.settings.memberWeights ?? []).map(({ member }) => ({ member, weight: 1 }))
  const weights = new Map(
    [...inherited, ...config.memberWeights].map(({ member, weight }) => [member, weight]),
  )
  return [...weights]
    .filter(([member]) => isLiteralName(member))
    .map(([member, weight]) => [`user-settings.${member}.weight`, weight])
}

function queueProperties(queue: Queue, globals: Property[]): Property[] {
  const { config } = queue
  const { submit, admin } = aclTexts(queue)
  return under(`${YARN}${queue.path}.`, [
    ...(isLeaf(queue) ? leafProperties(queue, globals) : parentProperties(queue)),
    ...shareProperties(config),
    ['state', config.stopped ? 'STOPPED' : undefined],
    ['priority', config.priority],
    ['acl_submit_applications', submit],
    ['acl_administer_queue', admin],
    ['disable_preemption', config.preemptible && config.preemptible === 'off'],
    ...labelProperties(queue),
    ...weightProperties(queue),
  ])
}

function needsFlexibleMode(queues: Queue[]): boolean {
  const isBeyondLegacy = ({ guarantee, maximum }: Share): boolean =>
    maximum.unit === 'each' &&
    (modeOf(guarantee) !== 'amount' || Object.values(maximum.of).some(({ unit }) => unit !== 'amount'))
  const hasOddShare = ({ config }: Queue) =>
    config.allowUnassigned || [config, ...(config.labelShares ?? [])].some(isBeyondLegacy)
  return queues.some(hasOddShare) || legacyBreach(known(queues[0]).config) !== undefined
}

function siteProperties(plan: QueuePlan, queues: Queue[]): Property[] {
  const preemptible = new Set(queues.filter(isLeaf).map(({ settings }) => settings.preemptible))
  const { graceSeconds } = known(queues[0]).settings
  const hasOwnTolerance = plan.tolerancePercent !== planAround(plan.root, '').tolerancePercent
  return [
    [MINIMUM_ALLOCATION, plan.allocationUnitMiB ?? undefined],
    // Turning it on would expose the tasks that a queue of restartable tasks spares.
    [MONITOR_ENABLED, preemptible.has('any') && !preemptible.has('restartable') ? true : undefined],
    [
      `${PREEMPTION}max_wait_before_kill`,
      graceSeconds === DEFAULTS.graceSeconds ? undefined : graceSeconds * 1000,
    ],
    [
      `${PREEMPTION}max_ignored_over_capacity`,
      hasOwnTolerance ? tidy(plan.tolerancePercent / 100) : undefined,
    ],
  ]
}

export function writeCapacity(plan: QueuePlan, total: Resources, style: ShareStyle): Written {
  const queues = listQueues(withCapacityShares(listQueues(plan.root), total, style))
  const globals = memberProperties(known(queues[0]).settings)
  const all: Property[] = [
    [`${YARN}resource-calculator`, `org.apache.hadoop.yarn.util.resource.${CALCULATORS[plan.compareBy]}`],
    [`${YARN}legacy-queue-mode.enabled`, needsFlexibleMode(queues) ? false : undefined],
    ...under(YARN, globals),
    ...queues.flatMap((queue) => queueProperties(queue, globals)),
    ...limitProperties(plan, total),
    ...mappingProperties(plan),
    ...siteProperties(plan, queues),
  ]
  const properties = all.filter(([, value]) => value !== undefined)
  const lines = properties.flatMap(([key, value]) =>
    element('property', {}, [...valueElement('name', key), ...valueElement('value', value)]),
  )
  const keys = properties.map(([key]) => key)
  const siteKeys = keys.filter((key) => !key.startsWith(YARN) && !key.startsWith(HADOOP1))
  return {
    lines: element('configuration', {}, lines),
    notices: [
      ...(siteKeys.length > 0 ? [notice('keysForYarnSite', { keys: siteKeys })] : []),
      ...(keys.some((key) => key.startsWith(HADOOP1)) ? [notice('keysForHadoop1', {})] : []),
    ],
  }
}
