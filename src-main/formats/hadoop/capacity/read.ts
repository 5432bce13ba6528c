import { notice, Refusal } from '../../../model/notices'
import { everyone, planAround, type Inherited, type QueuePlan } from '../../../model/queues/config'
import { isLeaf, listQueues } from '../../../model/queues/tree'
import type { Draft } from '../read-file'
import type { Reading } from '../reading'
import {
  choice,
  factor,
  flag,
  fractionAsPercent,
  number,
  tidy,
  UNLIMITED,
  wholeNumber,
  withoutPackage,
} from '../values'
import type { Element } from '../xml-reading'
import { HADOOP1, MINIMUM_ALLOCATION, MONITOR_ENABLED, PREEMPTION, YARN } from './keys'
import { ignoreLeftovers } from './leftovers'
import { allowsZeroSum, legacyBreach } from './legacy-mode'
import { Properties } from './properties'
import { readHadoop1, readHadoop1Limits } from './read-hadoop1'
import { readMappings } from './read-mappings'
import { QueueReader } from './read-queues'

const USUAL_ACCEPTED_JOBS = 10_000
const CALCULATORS = { DefaultResourceCalculator: 'memory', DominantResourceCalculator: 'dominant' } as const

function flagAt(properties: Properties, key: string): boolean | undefined {
  const entry = properties.take(key)
  return entry && flag(entry)
}

function preemptibleIn(properties: Properties, reading: Reading): Inherited['preemptible'] {
  const isEnabled = flagAt(properties, MONITOR_ENABLED)
  if (flagAt(properties, `${PREEMPTION}observe_only`) || isEnabled === false) return 'off'
  if (!isEnabled) return 'restartable'
  reading.remark(notice('preemptsAnyTask', {}))
  return 'any'
}

/** Hadoop's defaults and global keys go on root, from which every leaf inherits them. */
function readGlobals(plan: QueuePlan, properties: Properties, reading: Reading): void {
  const { root } = plan
  root.ordering = 'fifo'
  root.memberFactor = 1
  root.submitAcl ??= everyone()
  root.adminAcl ??= everyone()
  const setOnRoot = reading.setter(root, 'root')
  setOnRoot('memberFactor', properties.take(`${YARN}user-limit-factor`), factor)
  setOnRoot('memberMinimumPercent', properties.take(`${YARN}minimum-user-limit-percent`), number)
  setOnRoot('driverPercent', properties.take(`${YARN}maximum-am-resource-percent`), fractionAsPercent)
  setOnRoot('graceSeconds', properties.take(`${PREEMPTION}max_wait_before_kill`), (entry) =>
    Math.ceil(number(entry) / 1000),
  )

  plan.compareBy = 'memory'
  const set = reading.setter(plan)
  set('compareBy', properties.take(`${YARN}resource-calculator`), (entry) =>
    choice(withoutPackage(entry), CALCULATORS),
  )
  set('allocationUnitMiB', properties.take(MINIMUM_ALLOCATION), (entry) => wholeNumber(entry) || null)
  set('tolerancePercent', properties.take(`${PREEMPTION}max_ignored_over_capacity`), (entry) =>
    tidy(number(entry) * 100),
  )
}

function readJobLimits(plan: QueuePlan, properties: Properties, reading: Reading): void {
  plan.sharedJobLimit = { form: 'accepted', jobs: USUAL_ACCEPTED_JOBS }
  const accepted = properties.take(`${YARN}maximum-applications`)
  reading.setter(plan)('sharedJobLimit', accepted, (entry) =>
    wholeNumber(entry) >= UNLIMITED ? null : { form: 'accepted', jobs: wholeNumber(entry) },
  )

  const forEachLeaf = properties.take(`${YARN}global-queue-max-application`)
  const jobs = forEachLeaf ? wholeNumber(forEachLeaf) : 0
  if (jobs > 0 && (jobs < UNLIMITED || plan.sharedJobLimit)) {
    for (const { config } of listQueues(plan.root).filter(isLeaf))
      config.limits = { acceptedJobs: jobs, ...config.limits }
  }

  reading.limitSetter(plan.root, 'root')(
    'memberLimits',
    'runningJobs',
    properties.take(`${YARN}user.max-parallel-apps`),
  )
  for (const member of properties.namesAfter(`${YARN}user.`, ['.max-parallel-apps']).get('') ?? []) {
    const entry = properties.take(`${YARN}user.${member}.max-parallel-apps`)
    if (!entry) continue
    plan.namedLimits.push({ member, runningJobs: wholeNumber(entry) })
    if (wholeNumber(entry) < 0) reading.locate('', 'namedLimits', entry)
  }
  readHadoop1Limits(plan, properties, reading, { mayShareOutJobs: !accepted })
}

function readYarn(properties: Properties, reading: Reading): Draft {
  const preemptible = preemptibleIn(properties, reading)
  const queues = new QueueReader(properties, reading, preemptible)
  const plan = planAround(queues.root(), '')
  if (preemptible !== 'restartable') plan.root.preemptible ??= preemptible
  readGlobals(plan, properties, reading)
  readJobLimits(plan, properties, reading)
  readMappings(plan, properties, reading)

  const isLegacy = flagAt(properties, `${YARN}legacy-queue-mode.enabled`) ?? true
  const breach = isLegacy && legacyBreach(plan.root)
  if (breach) {
    const { code, queue, label } = breach
    const line = reading.sourceOf(queue, 'children')?.line ?? null
    throw code === 'sharesOfNothing'
      ? new Refusal(code, { queue, label, line })
      : new Refusal(code, { queue, line })
  }
  return {
    plan,
    format: 'capacity',
    mayFallShort: ({ path, config }, label, total) =>
      !isLegacy || (total === 0 && (queues.zeroSums.has(path) || allowsZeroSum(config, label))),
  }
}

export function readCapacity(configuration: Element, reading: Reading): Draft {
  const properties = new Properties(configuration, reading)
  const isYarn = properties.take(`${YARN}root.queues`) !== undefined
  if (!isYarn && !properties.keys.some((key) => key.startsWith(HADOOP1)))
    throw new Refusal('noQueuesInFile', {})
  const draft = isYarn ? readYarn(properties, reading) : readHadoop1(properties, reading)
  ignoreLeftovers(draft, properties, reading)
  return draft
}
