import { mapResources, type Resources } from '../resources'
import { JOB_LIMITS, type JobLimits, type QueuePlan } from './config'
import { jobLimitsOf, limitsOfMember, memberWeight } from './limits'
import { amountsOf, type Fractions } from './shares'
import type { Queue } from './tree'

export interface Ceiling {
  resources: Resources
  /** The member's own limit is the lower one, and that may be passed by one task. */
  isByMemberLimit: boolean
  jobs: JobLimits
}

/** The most that a member can have in a leaf when nobody else wants anything. */
export function memberCeiling(
  plan: QueuePlan,
  leaf: Queue,
  fractions: Fractions,
  total: Resources,
  member: string,
): Ceiling {
  const { guarantee, maximum } = fractions
  const { memberFactor } = leaf.settings
  const weight = memberWeight(leaf.settings, member)
  const own = mapResources(
    (kind) =>
      weight *
      (memberFactor === null || guarantee[kind] === 0 ? maximum[kind] : guarantee[kind] * memberFactor),
  )

  const jobs: JobLimits = {}
  for (const queue of leaf.lineage) {
    const limits = jobLimitsOf(queue, guarantee.memoryMiB, plan)
    for (const key of JOB_LIMITS) {
      const least = Math.min(
        jobs[key] ?? Infinity,
        limits.whole[key] ?? Infinity,
        limitsOfMember(limits, queue, member, plan)[key] ?? Infinity,
      )
      if (least < Infinity) jobs[key] = least
    }
  }
  const resources = amountsOf(
    mapResources((kind) => Math.min(own[kind], maximum[kind])),
    total,
  )
  return { resources, isByMemberLimit: own.memoryMiB < maximum.memoryMiB, jobs }
}
