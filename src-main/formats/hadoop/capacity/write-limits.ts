import { known } from '../../../model/known'
import type { QueuePlan } from '../../../model/queues/config'
import { jobLimitsOf } from '../../../model/queues/limits'
import { resolveShares } from '../../../model/queues/shares'
import { isLeaf, listQueues, type Queue } from '../../../model/queues/tree'
import { noResources, type Resources } from '../../../model/resources'
import { isLiteralName, UNLIMITED } from '../values'
import { HADOOP1, YARN } from './keys'
import { hadoop1Key } from './read-hadoop1'
import type { Property } from './write'

function sharedLimit({ sharedJobLimit: shared }: QueuePlan): Property[] {
  if (shared?.form === 'accepted') return [[`${YARN}maximum-applications`, shared.jobs]]
  if (shared) {
    return [
      [`${HADOOP1}maximum-system-jobs`, shared.jobs],
      [`${HADOOP1}default-init-accept-jobs-factor`, Math.round(shared.acceptFactor)],
    ]
  }
  // Without the second key, a queue with no guarantee would accept no jobs.
  return ['maximum-applications', 'global-queue-max-application'].map((key) => [YARN + key, UNLIMITED])
}

function queueLimits(queue: Queue, guarantee: number, plan: QueuePlan): Property[] {
  const { path, config, settings } = queue
  const shared = plan.sharedJobLimit
  const { whole, eachMember } = jobLimitsOf(queue, guarantee, plan)
  // YARN cannot share out running jobs, so it is given what they come to.
  const limits = shared?.form === 'running' ? whole : config.limits
  const running: Property = [`${YARN}${path}.max-parallel-apps`, limits?.runningJobs]
  if (!isLeaf(queue)) return [running]

  return [
    running,
    [
      `${YARN}${path}.maximum-applications`,
      limits?.acceptedJobs && Math.min(UNLIMITED, Math.round(limits.acceptedJobs)),
    ],
    [
      hadoop1Key(path, 'supports-priority'),
      settings.priorities === (plan.root.priorities ?? true) ? undefined : settings.priorities,
    ],
    [hadoop1Key(path, 'maximum-initialized-active-tasks'), whole.activeTasks],
    [hadoop1Key(path, 'maximum-initialized-active-tasks-per-user'), eachMember.activeTasks],
  ]
}

/** The factor from which an import works out a leaf's limit on each member's accepted jobs, where one gives it. */
function acceptFactors(root: Queue, plan: QueuePlan): Property[] {
  if (plan.sharedJobLimit?.form !== 'running') return []
  return [...resolveShares(root, '', noResources())].map(([queue, { guarantee }]) => {
    const { runningJobs = NaN } = jobLimitsOf(queue, guarantee.memoryMiB, plan).eachMember
    const factor = (queue.config.memberLimits?.acceptedJobs ?? NaN) / runningJobs
    const isStated =
      isLeaf(queue) && Number.isInteger(factor) && queue.config.memberLimits?.runningJobs === undefined
    return [hadoop1Key(queue.path, 'init-accept-jobs-factor'), isStated ? factor : undefined]
  })
}

/** Job limits, and the other settings that only Hadoop 1 has keys for. */
export function limitProperties(plan: QueuePlan, total: Resources): Property[] {
  const root = known(listQueues(plan.root)[0])
  const fractions = resolveShares(root, '', total)
  const named = plan.namedLimits.filter(({ member }) => isLiteralName(member))
  return [
    ...sharedLimit(plan),
    [`${HADOOP1}default-supports-priority`, plan.root.priorities === false ? false : undefined],
    [`${YARN}user.max-parallel-apps`, plan.root.memberLimits?.runningJobs],
    ...named.map(({ member, runningJobs }): Property => [
      `${YARN}user.${member}.max-parallel-apps`,
      runningJobs,
    ]),
    ...[...fractions].flatMap(([queue, { guarantee }]) => queueLimits(queue, guarantee.memoryMiB, plan)),
    ...acceptFactors(root, plan),
  ]
}
