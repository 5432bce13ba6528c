import { known } from '../../../model/known'
import {
  everyone,
  newQueue,
  nobody,
  percent,
  planAround,
  type QueueConfig,
  type QueuePlan,
} from '../../../model/queues/config'
import { jobLimitsOf } from '../../../model/queues/limits'
import { resolveShares } from '../../../model/queues/shares'
import { isLeaf, listQueues } from '../../../model/queues/tree'
import { noResources } from '../../../model/resources'
import { readAcl } from '../acl'
import type { Draft } from '../read-file'
import type { Reading } from '../reading'
import { choice, commaList, factor, flag, number, tidy, wholeNumber, type Entry } from '../values'
import { HADOOP1 } from './keys'
import type { Properties } from './properties'

const USUAL = { systemJobs: 5000, acceptFactor: 10, queueTasks: 200_000, memberTasks: 100_000 }

export const HADOOP1_QUEUE_KEYS = [
  'capacity',
  'maximum-capacity',
  'minimum-user-limit-percent',
  'user-limit-factor',
  'supports-priority',
  'maximum-initialized-active-tasks',
  'maximum-initialized-active-tasks-per-user',
  'init-accept-jobs-factor',
] as const

export const hadoop1Key = (path: string, key: (typeof HADOOP1_QUEUE_KEYS)[number]): string =>
  `${HADOOP1}queue.${path.slice('root.'.length)}.${key}`

/** A leaf's own accept factor has no setting in Labyard, so the limits that it comes to are set instead. */
function readAcceptFactors(plan: QueuePlan, jobs: number, properties: Properties, usual: number): void {
  for (const [queue, { guarantee }] of resolveShares(known(listQueues(plan.root)[0]), '', noResources())) {
    const entry = isLeaf(queue)
      ? properties.take(hadoop1Key(queue.path, 'init-accept-jobs-factor'))
      : undefined
    if (!entry || wholeNumber(entry) === usual) continue
    const sharedJobLimit = { form: 'running', jobs, acceptFactor: wholeNumber(entry) } as const
    const { whole, eachMember } = jobLimitsOf(queue, guarantee.memoryMiB, { ...plan, sharedJobLimit })
    queue.config.limits = { ...queue.config.limits, acceptedJobs: whole.acceptedJobs }
    queue.config.memberLimits = { ...queue.config.memberLimits, acceptedJobs: eachMember.acceptedJobs }
  }
}

/** The settings that YARN has no keys for. They count in a YARN file too, which is how an export keeps them. */
export function readHadoop1Limits(
  plan: QueuePlan,
  properties: Properties,
  reading: Reading,
  { mayShareOutJobs }: { mayShareOutJobs: boolean },
): void {
  const global = (key: string) => properties.take(HADOOP1 + key)
  reading.setter(plan.root, 'root')('priorities', global('default-supports-priority'), flag)
  const [queueTasks, memberTasks] = ['queue', 'user'].map((per) =>
    global(`default-maximum-active-tasks-per-${per}`),
  )
  for (const { path, config } of listQueues(plan.root).filter(isLeaf)) {
    const own = (key: (typeof HADOOP1_QUEUE_KEYS)[number]) => properties.take(hadoop1Key(path, key))
    const setLimit = reading.limitSetter(config, path)
    reading.setter(config, path)('priorities', own('supports-priority'), flag)
    setLimit('limits', 'activeTasks', own('maximum-initialized-active-tasks') ?? queueTasks)
    setLimit('memberLimits', 'activeTasks', own('maximum-initialized-active-tasks-per-user') ?? memberTasks)
  }

  reading.setter(plan)(
    'sharedJobLimit',
    mayShareOutJobs ? global('maximum-system-jobs') : undefined,
    (entry) => ({
      form: 'running',
      jobs: wholeNumber(entry),
      acceptFactor: USUAL.acceptFactor,
    }),
  )
  const shared = plan.sharedJobLimit
  if (shared?.form !== 'running') return
  reading.setter(shared)('acceptFactor', global('default-init-accept-jobs-factor'), wholeNumber)
  readAcceptFactors(plan, shared.jobs, properties, shared.acceptFactor)
}

/** The list is usually in mapred-site.xml. Without it, every queue that has a key exists. */
function queueNames(properties: Properties): string[] {
  const listed = properties.take('mapred.queue.names')
  if (listed) return commaList(listed.value)
  const endings = HADOOP1_QUEUE_KEYS.map((key) => `.${key}`)
  return [...(properties.namesAfter(`${HADOOP1}queue.`, endings).get('') ?? ['default'])]
}

function readQueue(
  name: string,
  properties: Properties,
  reading: Reading,
): { config: QueueConfig; isSized: boolean } {
  reading.admitQueue(name, 2)
  const path = `root.${name}`
  const config = newQueue(name, percent(0), {
    limits: { activeTasks: USUAL.queueTasks },
    memberLimits: { activeTasks: USUAL.memberTasks },
  })
  const set = reading.setter(config, path)
  const capacity = properties.take(hadoop1Key(path, 'capacity'))
  const isSized = capacity !== undefined && number(capacity) !== -1
  set('guarantee', isSized ? capacity : undefined, (entry) => percent(number(entry)))
  set('maximum', properties.take(hadoop1Key(path, 'maximum-capacity')), (entry) =>
    percent(number(entry) > 0 ? number(entry) : 100),
  )
  set('memberMinimumPercent', properties.take(hadoop1Key(path, 'minimum-user-limit-percent')), number)
  set('memberFactor', properties.take(hadoop1Key(path, 'user-limit-factor')), factor)

  const acl = (entry: Entry) => readAcl(entry, reading)
  set('submitAcl', properties.takeUntrimmed(`mapred.queue.${name}.acl-submit-job`), acl)
  set('adminAcl', properties.takeUntrimmed(`mapred.queue.${name}.acl-administer-jobs`), acl)
  set('stopped', properties.take(`mapred.queue.${name}.state`), (entry) =>
    choice(entry, { RUNNING: undefined, STOPPED: true }),
  )
  return { config, isSized }
}

/** Hadoop 1 has no root, so where queues have access lists, root must not open them up. */
function settleAccess(root: QueueConfig): void {
  const hasLists = root.children.some(({ submitAcl, adminAcl }) => submitAcl ?? adminAcl)
  root.submitAcl = hasLists ? nobody() : everyone()
  root.adminAcl = hasLists ? nobody() : everyone()
  if (hasLists) for (const child of root.children) child.submitAcl ??= everyone()
}

export function readHadoop1(properties: Properties, reading: Reading): Draft {
  const queues = queueNames(properties).map((name) => readQueue(name, properties, reading))
  const claimed = queues.reduce(
    (sum, { config }) => sum + (config.guarantee.unit === 'percent' ? config.guarantee.value : 0),
    0,
  )
  const unsized = queues.filter(({ isSized }) => !isSized)
  for (const { config } of unsized)
    config.guarantee = percent(tidy(Math.max(0, 100 - claimed) / unsized.length))

  const children = queues.map(({ config }) => config)
  const root = newQueue('root', percent(100), {
    children,
    ordering: 'fifo',
    memberFactor: 1,
    priorities: false,
  })
  settleAccess(root)
  const set = reading.setter(root, 'root')
  set('memberMinimumPercent', properties.take(`${HADOOP1}default-minimum-user-limit-percent`), number)
  set('memberFactor', properties.take(`${HADOOP1}default-user-limit-factor`), factor)

  const sharedJobLimit = {
    form: 'running',
    jobs: USUAL.systemJobs,
    acceptFactor: USUAL.acceptFactor,
  } as const
  const plan: QueuePlan = { ...planAround(root, ''), compareBy: 'memory', sharedJobLimit }
  reading.setter(plan)('allocationUnitMiB', properties.take('mapred.cluster.map.memory.mb'), (entry) =>
    wholeNumber(entry) > 0 ? wholeNumber(entry) : null,
  )
  readHadoop1Limits(plan, properties, reading, { mayShareOutJobs: true })
  return { plan, format: 'hadoop1', mayFallShort: () => true }
}
