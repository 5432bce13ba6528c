import { isLabel } from '../names'
import { Refusal, type Notice, type Problem } from '../notices'
import { noResources, RESOURCE_KINDS, type ResourceKind } from '../resources'
import {
  MAX_DEPTH,
  MAX_PRIORITY,
  MAX_QUEUES,
  type JobLimits,
  type Quantity,
  type QueueConfig,
  type QueuePlan,
  type Share,
} from './config'
import { queuesNamed } from './routing'
import { resolveShares, shareIn, statedFor } from './shares'
import { isLeaf, listQueues, mayAskFor, type Queue } from './tree'

/** `queue` is the path of the queue that it is in, and `field` the setting. */
export type PlanProblem = Problem & { queue?: string }
type Report = (field: string, notice: Notice) => void
type Range = readonly [least: number, most: number]

/** Three siblings of 33.33% add up; three of 33.3% do not. */
const SUM_TOLERANCE = 0.05
const WEEK: Range = [0, 7 * 86_400]
const COUNT: Range = [0, 2 ** 31]
const BY_UNIT: Record<string, Range> = {
  percent: [0, 100],
  labPercent: [0, 100],
  weight: [0, 1e9],
  amount: [0, 1e15],
}
const RANGES = {
  priority: [-MAX_PRIORITY, MAX_PRIORITY],
  maxPriority: [-MAX_PRIORITY, MAX_PRIORITY],
  sliceSeconds: [1, 86_400],
  memberMinimumPercent: [0, 100],
  memberFactor: [0, 1e6],
  driverPercent: [0, 100],
  graceSeconds: [0, 86_400],
  guaranteeTimeoutSeconds: WEEK,
  fairShareTimeoutSeconds: WEEK,
  fairShareThresholdPercent: [0, 100],
  virtualMemoryRatio: [1, 1e6],
  logLimitMiB: [1, 1024 ** 2],
} as const satisfies Partial<Record<keyof QueueConfig, Range>>

function checkRange(
  report: Report,
  field: string,
  value: number | null | undefined,
  [least, most]: Range,
): void {
  if (value === null || value === undefined || (value >= least && value <= most)) return
  report(field, { code: 'outOfRange', params: { least: String(least), most: String(most) } })
}

function checkLimits(report: Report, field: string, limits: JobLimits = {}): void {
  for (const [key, value] of Object.entries(limits))
    if (typeof value === 'number') checkRange(report, `${field}.${key}`, value, COUNT)
}

function checkLabels(report: Report, field: string, labels: string[]): void {
  for (const text of labels) if (!isLabel(text)) report(field, { code: 'badName', params: { text } })
}

/** The field of a share is `guarantee` or `maximum`, followed by `@LABEL` in a labelled partition. */
export const shareField = (part: keyof Share, label: string): string => (label ? `${part}@${label}` : part)

function checkSettings(report: Report, queue: Queue): void {
  const { config, settings } = queue
  if (!/^[\p{L}\p{N}_-]{1,64}$/u.test(config.name))
    report('name', { code: 'badName', params: { text: config.name } })
  for (const [key, range] of Object.entries(RANGES))
    checkRange(report, key, config[key as keyof typeof RANGES], range)
  for (const { weight } of config.memberWeights ?? [])
    checkRange(report, 'memberWeights', weight, [0.001, 1e6])
  for (const amount of Object.values(config.minimum ?? {})) checkRange(report, 'minimum', amount, [0, 1e15])
  checkLimits(report, 'limits', config.limits)
  checkLimits(report, 'memberLimits', config.memberLimits)

  const shares = [{ ...config, label: '' }, ...(config.labelShares ?? [])]
  checkLabels(report, 'labels', [...(config.labels ?? []), ...shares.slice(1).map(({ label }) => label)])
  if (config.defaultLabel) checkLabels(report, 'defaultLabel', [config.defaultLabel])
  if (isLeaf(queue) && !mayAskFor(queue, settings.defaultLabel)) {
    report('defaultLabel', {
      code: 'labelNotAllowed',
      params: { queue: queue.path, label: settings.defaultLabel },
    })
  }
  for (const share of shares) {
    for (const part of ['guarantee', 'maximum'] as const) {
      const measure = share[part]
      for (const { unit, value } of measure.unit === 'each'
        ? Object.values<Quantity<string>>(measure.of)
        : [measure]) {
        checkRange(report, shareField(part, share.label), value, BY_UNIT[unit] ?? COUNT)
      }
    }
  }
}

function statedAmount(measure: Share[keyof Share], kind: ResourceKind): number | undefined {
  const quantity = measure.unit === 'each' ? measure.of[kind] : undefined
  return quantity?.unit === 'amount' ? quantity.value : undefined
}

function divisionProblem({ path, config }: Queue, label: string, kind: ResourceKind): Notice | undefined {
  const own = shareIn(config, label).guarantee
  const guarantees = config.children.map((child) => shareIn(child, label).guarantee)
  const amounts = guarantees.reduce((sum, guarantee) => sum + (statedAmount(guarantee, kind) ?? 0), 0)
  if (amounts > (statedAmount(own, kind) ?? Infinity))
    return { code: 'amountsOverParent', params: { queue: path } }

  const asked = guarantees.map((guarantee) => statedFor(guarantee, kind))
  const total = asked.reduce((sum, { unit, value }) => sum + (unit === 'percent' ? value : 0), 0)
  const hasNothingToDivide = total === 0 && (label !== '' || statedFor(own, kind).value === 0)
  const mayFallShort =
    config.allowUnassigned || hasNothingToDivide || asked.some(({ unit }) => unit === 'weight')
  const isShort = total < 100 - SUM_TOLERANCE && !mayFallShort && asked.some(({ unit }) => unit === 'percent')
  if (isShort || total > 100 + SUM_TOLERANCE)
    return { code: 'guaranteesDoNotAddUp', params: { queue: path, total, label } }
  return undefined
}

function checkPartition(reportIn: (queue: Queue) => Report, root: Queue, label: string): void {
  // With no nodes given, only what holds for a lab of any size is reported.
  for (const [queue, { wasCut }] of resolveShares(root, label, noResources())) {
    const { guarantee, maximum } = shareIn(queue.config, label)
    const isOver = (kind: ResourceKind) =>
      (statedAmount(guarantee, kind) ?? 0) > (statedAmount(maximum, kind) ?? Infinity)
    if (wasCut || RESOURCE_KINDS.some(isOver)) {
      reportIn(queue)(shareField('maximum', label), {
        code: 'guaranteeOverMaximum',
        params: { queue: queue.path },
      })
    }
    const problem =
      queue.children.length > 0 &&
      RESOURCE_KINDS.map((kind) => divisionProblem(queue, label, kind)).find(Boolean)
    if (problem) reportIn(queue)('children', problem)
  }
}

function checkLab(report: Report, plan: QueuePlan, queues: Map<string, Queue>): void {
  const checkTarget = (field: string, queue: string, matches: Queue[]) => {
    if (!matches[0]) report(field, { code: 'unknownQueue', params: { queue } })
    else if (matches[1])
      report(field, { code: 'ambiguousQueue', params: { queue, matches: matches.map(({ path }) => path) } })
    else if (!isLeaf(matches[0])) report(field, { code: 'notALeaf', params: { queue } })
  }
  checkTarget('defaultQueue', plan.defaultQueue, [queues.get(plan.defaultQueue) ?? []].flat())
  plan.rules.forEach(({ match, name, queue }, index) => {
    if (match !== 'everyone' && name === '')
      report(`rules.${index}`, { code: 'badName', params: { text: name } })
    if (queue !== null && !/%(user|primary_group|secondary_group)/.test(queue))
      checkTarget(`rules.${index}`, queue, queuesNamed(queues, queue))
  })
  checkRange(report, 'allocationUnitMiB', plan.allocationUnitMiB, [1, 1024 ** 2])
  checkRange(report, 'tolerancePercent', plan.tolerancePercent, [0, 1000])
  checkRange(report, 'sharedJobLimit', plan.sharedJobLimit?.jobs, COUNT)
  if (plan.sharedJobLimit?.form === 'running')
    checkRange(report, 'sharedJobLimit', plan.sharedJobLimit.acceptFactor, [1, 1e6])
  checkLabels(report, 'sharedLabels', plan.sharedLabels)
  for (const limits of plan.namedLimits) checkLimits((_, notice) => report('namedLimits', notice), '', limits)
}

export function planProblems(plan: QueuePlan): PlanProblem[] {
  const queues = listQueues(plan.root)
  const [root] = queues
  if (!root || queues.length > MAX_QUEUES || queues.some(({ lineage }) => lineage.length > MAX_DEPTH)) {
    return [{ code: 'tooManyQueues', params: { most: MAX_QUEUES, deepest: MAX_DEPTH } }]
  }
  const problems: PlanProblem[] = []
  const reportIn =
    (queue?: Queue): Report =>
    (field, notice) =>
      problems.push({ ...notice, field, queue: queue?.path })

  const byPath = new Map<string, Queue>()
  for (const queue of queues) {
    if (byPath.has(queue.path)) reportIn(queue)('name', { code: 'nameTaken', params: { name: queue.path } })
    byPath.set(queue.path, queue)
    checkSettings(reportIn(queue), queue)
  }
  const labels = new Set(queues.flatMap(({ config }) => config.labelShares?.map(({ label }) => label) ?? []))
  for (const label of ['', ...labels]) checkPartition(reportIn, root, label)
  checkLab(reportIn(), plan, byPath)
  return problems
}

export function checkPlan(plan: QueuePlan): void {
  const [problem] = planProblems(plan)
  if (problem)
    throw Refusal.of({ ...problem, field: [problem.queue, problem.field].filter(Boolean).join(' ') })
}
