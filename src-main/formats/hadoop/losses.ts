import type { LabSetting, QueueSetting } from '../../model/format-notices'
import { known } from '../../model/known'
import { notice, type Notice } from '../../model/notices'
import type { QueuePlan } from '../../model/queues/config'
import { jobLimitsOf } from '../../model/queues/limits'
import { resolveShares } from '../../model/queues/shares'
import { INHERITED_KEYS, isLeaf, listQueues, stoppedBy, type Queue } from '../../model/queues/tree'
import { mapResources, type Resources } from '../../model/resources'
import { unwritableNames } from './acl'
import { alwaysDecides, forEveryone, liveRules } from './targets'

/** A share that was converted for today's nodes shows as different in a lab of another size. */
const ANOTHER_LAB: Resources = { cpuMilli: 7_000_000, memoryMiB: 31_000_000, gpus: 900 }
/** Relative. It lets three siblings of 33.33% become equal weights. */
const SHARE_TOLERANCE = 1e-3
const SHARE_SETTINGS: QueueSetting[] = ['guarantee', 'maximum', 'labelShares']

function isSame(a: unknown, b: unknown, tolerance = 0): boolean {
  if (typeof a === 'number' && typeof b === 'number') return Math.abs(a - b) <= Math.abs(a) * tolerance + 1e-9
  if (typeof a !== 'object' || typeof b !== 'object' || a === null || b === null) return a === b
  const keys = [...Object.keys(a), ...Object.keys(b)]
  return keys.every((key) => isSame(Reflect.get(a, key), Reflect.get(b, key), tolerance))
}

const byMember = <Item extends { member: string }>(items: Item[]): Item[] =>
  items.toSorted((a, b) => (a.member < b.member ? -1 : 1))

/** The inherited settings that have an effect on this queue. */
function settingsInEffect(queue: Queue): Partial<Record<QueueSetting, unknown>> {
  const { settings } = queue
  if (!isLeaf(queue)) return { childOrder: settings.childOrder }
  return {
    ...Object.fromEntries(INHERITED_KEYS.map((key) => [key, settings[key]])),
    childOrder: undefined,
    // Neither format has round robin, so the loss of the ordering says it all.
    sliceSeconds: undefined,
    memberWeights: byMember(settings.memberWeights),
    fairShareThresholdPercent:
      settings.fairShareTimeoutSeconds === null ? undefined : settings.fairShareThresholdPercent,
  }
}

/** What each queue's settings come to, however they are stated. */
function effectsOnQueues(plan: QueuePlan, total: Resources, labels: string[]) {
  const queues = listQueues(plan.root)
  const root = known(queues[0])
  const unlabelled = [total, ANOTHER_LAB].map((size) => resolveShares(root, '', size))
  const labelled = labels.map((label) => resolveShares(root, label, ANOTHER_LAB))
  return queues.map((queue) => {
    const shares = unlabelled.map((all) => known(all.get(queue)))
    const limits = jobLimitsOf(queue, known(shares[0]).guarantee.memoryMiB, plan)
    const effects: Partial<Record<QueueSetting, unknown>> = {
      guarantee: shares.map(({ guarantee }) => guarantee),
      maximum: shares.map(({ maximum }) => maximum),
      minimum: queue.config.minimum && mapResources((kind) => queue.config.minimum?.[kind] ?? 0),
      labelShares: labelled.map((all) => [all.get(queue)?.guarantee, all.get(queue)?.maximum]),
      priority: queue.config.priority ?? 0,
      stopped: stoppedBy(queue) !== undefined,
      limits: limits.whole,
      memberLimits: limits.eachMember,
      ...settingsInEffect(queue),
    }
    return { path: queue.path, effects }
  })
}

function effectsOnLab(plan: QueuePlan): Record<LabSetting, unknown> {
  const rules = liveRules(plan)
  const overrides = plan.rulesOverride && rules.length > 0
  const fallback = rules.some(alwaysDecides)
    ? []
    : [overrides ? plan.defaultQueue : forEveryone(plan.defaultQueue)]
  const { compareBy, allocationUnitMiB, tolerancePercent, sharedLabels } = plan
  return {
    rules: [overrides, ...rules, ...fallback],
    compareBy,
    allocationUnitMiB,
    tolerancePercent,
    sharedLabels,
    namedLimits: byMember(plan.namedLimits.filter((limits) => Object.keys(limits).length > 1)),
  }
}

/** Names every way in which `readBack`, the import of an exported `plan`, would behave differently. */
export function lossesBetween(plan: QueuePlan, readBack: QueuePlan, total: Resources): Notice[] {
  const queues = listQueues(plan.root)
  const labels = [
    ...new Set(queues.flatMap(({ config }) => config.labelShares?.map(({ label }) => label) ?? [])),
  ]
  const after = effectsOnQueues(readBack, total, labels)
  const lost = new Map<QueueSetting, string[]>()
  effectsOnQueues(plan, total, labels).forEach(({ path, effects }, index) => {
    for (const setting of Object.keys(effects) as QueueSetting[]) {
      const tolerance = SHARE_SETTINGS.includes(setting) ? SHARE_TOLERANCE : 0
      // A setting without effect cannot be lost, even if the format states something in its place.
      if (
        effects[setting] === undefined ||
        isSame(effects[setting], after[index]?.effects[setting], tolerance)
      )
        continue
      if (!lost.has(setting)) lost.set(setting, [])
      lost.get(setting)?.push(path)
    }
  })

  const [lab, labAfter] = [effectsOnLab(plan), effectsOnLab(readBack)]
  const lostOfLab = (Object.keys(lab) as LabSetting[]).filter(
    (setting) => !isSame(lab[setting], labAfter[setting]),
  )
  // An import assumes Labyard's kind of preemption, so reading back cannot reveal this one.
  const sparesSomeTasks = queues.some(
    (queue) => isLeaf(queue) && queue.settings.preemptible === 'restartable',
  )
  return [
    ...queues.flatMap(unwritableNames),
    ...[...lost].map(([setting, paths]) => notice('queueSettingNotExported', { setting, queues: paths })),
    ...lostOfLab.map((setting) => notice('labSettingNotExported', { setting })),
    ...(sparesSomeTasks ? [notice('hadoopPreemptsDifferently', {})] : []),
  ]
}
