import { Refusal } from '../../../model/notices'
import {
  everyone,
  newQueue,
  percent,
  planAround,
  weight,
  type QueueConfig,
  type QueuePlan,
} from '../../../model/queues/config'
import { readAcl } from '../acl'
import type { Draft } from '../read-file'
import type { Reading } from '../reading'
import {
  choice,
  flag,
  fractionAsPercent,
  number,
  UNLIMITED,
  wholeNumber,
  withoutPackage,
  type Entry,
} from '../values'
import { lineOf, type Element } from '../xml-reading'
import { Elements, ignoreOtherAttributes, nameOf } from './elements'
import { readPlacement } from './placement'
import { readMinimum, readResources } from './resources'

const USUAL_DRIVER_PERCENT = 50
const POLICIES = {
  fair: 'fair',
  fifo: 'fifo',
  drf: 'drf',
  FairSharePolicy: 'fair',
  FifoPolicy: 'fifo',
  DominantResourceFairnessPolicy: 'drf',
} as const

const policy = (entry: Entry) => choice(withoutPackage(entry), POLICIES)
const driverShare = (entry: Entry): number => (number(entry) === -1 ? 100 : fractionAsPercent(entry))

/** A negative timeout is inherited, and a huge one is Hadoop's way to say never. */
function timeout(entry: Entry): number | null | undefined {
  const seconds = wholeNumber(entry)
  if (seconds < 0) return undefined
  return seconds >= UNLIMITED ? null : seconds
}

interface Context {
  reading: Reading
  /** Hadoop gives these two to every queue without its own, parents and root included. */
  usualMaximum: Entry | undefined
  usualRunningJobs: Entry | undefined
  depth: number
  isProtected: boolean
}

function readShare(
  config: QueueConfig,
  path: string,
  inside: Elements,
  { reading, usualMaximum }: Context,
): void {
  const set = reading.setter(config, path)
  set('maximum', inside.take('maxResources') ?? usualMaximum, (entry) => readResources(entry, reading))
  if (path === 'root') {
    config.guarantee = percent(100)
    inside.ignore('weight', 'rootHasEverything')
    inside.ignore('minResources', 'rootHasEverything')
  }
  set('guarantee', inside.take('weight'), (entry) => weight(number(entry)))
  set('minimum', inside.take('minResources'), (entry) => readMinimum(entry, reading))
}

function readPreemption(
  config: QueueConfig,
  path: string,
  inside: Elements,
  { reading, isProtected }: Context,
): void {
  const set = reading.setter(config, path)
  set('guaranteeTimeoutSeconds', inside.take('minSharePreemptionTimeout'), timeout)
  set('fairShareTimeoutSeconds', inside.take('fairSharePreemptionTimeout'), timeout)
  set('fairShareThresholdPercent', inside.take('fairSharePreemptionThreshold'), fractionAsPercent)
  set('preemptible', inside.take('allowPreemptionFrom'), (entry) => {
    if (!flag(entry)) return 'off'
    if (isProtected) reading.ignore(entry.key, 'protectedAbove')
    return undefined
  })
}

/** `element` is missing for a root that the file only implies, whose children are then `topLevel`. */
function readQueue(
  element: Element | undefined,
  path: string,
  context: Context,
  topLevel: Element[] = [],
): QueueConfig {
  const { reading } = context
  const config = newQueue(element ? nameOf(element) : 'root', weight(1))
  const inside = new Elements(element, path, reading)
  const children = [...topLevel, ...inside.takeAll('queue')]
  const isParent = children.length > 0 || path === 'root'
  if (element) {
    reading.locate(path, '', { key: path, line: lineOf(element) })
    ignoreOtherAttributes(element, ['name', 'type'], path, reading)
    if (!isParent && element.getAttribute('type') === 'parent')
      reading.ignore(`type="parent" on ${path}`, 'createsQueues')
  }

  readShare(config, path, inside, context)
  readPreemption(config, path, inside, context)
  const set = reading.setter(config, path)
  set('submitAcl', inside.take('aclSubmitApps'), (entry) => readAcl(entry, reading))
  set('adminAcl', inside.take('aclAdministerApps'), (entry) => readAcl(entry, reading))
  reading.limitSetter(config, path)(
    'limits',
    'runningJobs',
    inside.take('maxRunningApps') ?? context.usualRunningJobs,
  )
  // A leaf would inherit these from a parent in Labyard, and does not in Hadoop.
  if (isParent) inside.ignore('maxAMShare', 'onlyForLeaves')
  set('driverPercent', inside.take('maxAMShare'), driverShare)
  set('ordering', inside.take('schedulingPolicy'), (entry) => {
    const ordering = policy(entry)
    if (!isParent) return ordering
    if (ordering !== 'drf')
      reading.ignore(entry.key, ordering === 'fifo' ? 'onlyForLeaves' : 'parentsCompareDominant')
    return undefined
  })
  inside.ignoreRest()

  const below = {
    ...context,
    depth: context.depth + 1,
    isProtected: context.isProtected || config.preemptible === 'off',
  }
  config.children = children.map((child) => {
    reading.admitQueue(nameOf(child), below.depth, lineOf(child))
    return readQueue(child, `${path}.${nameOf(child)}`, below)
  })
  return config
}

function readRoot(top: Elements, reading: Reading): QueueConfig {
  const [usualMaximum, usualRunningJobs] = [
    top.take('queueMaxResourcesDefault'),
    top.take('queueMaxAppsDefault'),
  ]
  const context = { reading, usualMaximum, usualRunningJobs, depth: 1, isProtected: false }
  const queues = top.takeAll('queue')
  const explicit = queues.find((queue) => nameOf(queue).toLowerCase() === 'root')
  const beside = explicit && queues.find((queue) => queue !== explicit)
  if (beside) throw new Refusal('queueBesideRoot', { key: nameOf(beside), line: lineOf(beside) })

  const root = { ...readQueue(explicit, 'root', context, explicit ? [] : queues), name: 'root' }
  // Hadoop starts with this queue even if the file has none.
  if (root.children.length === 0) root.children.push(newQueue('default', weight(1)))
  return root
}

/** Root's own elements win over the file's defaults. */
function readDefaults(root: QueueConfig, top: Elements, reading: Reading): QueueConfig {
  const defaults: Partial<QueueConfig> = {
    submitAcl: everyone(),
    adminAcl: everyone(),
    driverPercent: USUAL_DRIVER_PERCENT,
  }
  const set = reading.setter(defaults, 'root')
  set('ordering', top.take('defaultQueueSchedulingPolicy'), policy)
  set('driverPercent', top.take('queueMaxAMShareDefault'), driverShare)
  set('guaranteeTimeoutSeconds', top.take('defaultMinSharePreemptionTimeout'), timeout)
  set('fairShareTimeoutSeconds', top.take('defaultFairSharePreemptionTimeout'), timeout)
  set('fairShareThresholdPercent', top.take('defaultFairSharePreemptionThreshold'), fractionAsPercent)
  reading.limitSetter(root, 'root')('memberLimits', 'runningJobs', top.take('userMaxAppsDefault'))
  return { ...defaults, ...root }
}

function readUsers(top: Elements, reading: Reading): QueuePlan['namedLimits'] {
  const limits = new Map<string, number>()
  for (const user of top.takeAll('user')) {
    const member = nameOf(user)
    ignoreOtherAttributes(user, ['name'], `user ${member}`, reading)
    const inside = new Elements(user, `user ${member}`, reading)
    const entry = inside.take('maxRunningApps')
    inside.ignoreRest()
    if (!entry) continue
    if (limits.has(member)) reading.ignore(entry.key, 'repeated')
    limits.set(member, wholeNumber(entry))
    if (wholeNumber(entry) < 0) reading.locate('', 'namedLimits', entry)
  }
  return [...limits].map(([member, runningJobs]) => ({ member, runningJobs }))
}

export function readFair(allocations: Element, reading: Reading): Draft {
  const top = new Elements(allocations, '<allocations>', reading)
  const root = readDefaults(readRoot(top, reading), top, reading)
  const placement = readPlacement(top.takeLast('queuePlacementPolicy'), root, reading)
  const plan = { ...planAround(root, ''), ...placement, namedLimits: readUsers(top, reading) }
  top.ignoreRest()
  return { plan, format: 'fair' }
}
