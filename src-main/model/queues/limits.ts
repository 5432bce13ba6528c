import type { Inherited, JobLimits, QueuePlan } from './config'
import { isLeaf, type Queue } from './tree'

/** Keeps a product such as 1800 × 0.7 from rounding to the wrong side. */
const EPSILON = 1e-6
const down = (value: number, unit = 1): number => Math.floor(value / unit + EPSILON) * unit
const up = (value: number, unit = 1): number => Math.ceil(value / unit - EPSILON) * unit

/** YARN's minimum allocation, which stands in where the lab has no allocation unit. */
const USUAL_UNIT_MIB = 1024

export const roundedMemory = (memoryMiB: number, plan: QueuePlan): number =>
  up(memoryMiB, plan.allocationUnitMiB ?? 1)

export const memberWeight = ({ memberWeights }: Inherited, member: string): number =>
  memberWeights.find((entry) => entry.member === member)?.weight ?? 1

export interface QueueJobLimits {
  whole: JobLimits
  eachMember: JobLimits
}

/** A queue's own limits, with the gaps filled from the lab's shared one. `guarantee` is a fraction of the lab. */
export function jobLimitsOf(
  queue: Queue,
  guarantee: number,
  { sharedJobLimit: shared }: QueuePlan,
): QueueJobLimits {
  const [whole, eachMember] = [{ ...queue.config.limits }, { ...queue.config.memberLimits }]
  if (!shared || !isLeaf(queue)) return { whole, eachMember }
  const { memberFactor, memberMinimumPercent } = queue.settings
  const memberPart = memberMinimumPercent / 100

  if (shared.form === 'accepted') {
    whole.acceptedJobs ??= down(shared.jobs * guarantee)
    eachMember.acceptedJobs ??= down(
      whole.acceptedJobs * (memberFactor === null ? 1 : Math.min(1, memberPart * memberFactor)),
    )
  } else {
    whole.runningJobs ??= up(shared.jobs * guarantee)
    eachMember.runningJobs ??= up(shared.jobs * guarantee * memberPart)
    whole.acceptedJobs ??= whole.runningJobs * shared.acceptFactor
    eachMember.acceptedJobs ??= eachMember.runningJobs * shared.acceptFactor
  }
  return { whole, eachMember }
}

export function limitsOfMember(
  limits: QueueJobLimits,
  queue: Queue,
  member: string,
  plan: QueuePlan,
): JobLimits {
  const named = queue.parent ? undefined : plan.namedLimits.find((entry) => entry.member === member)
  return named ? { ...limits.eachMember, ...named } : limits.eachMember
}

/** A leaf's state, with every share expressed as that fraction of the partition's memory, in MiB. */
export interface LeafLoad {
  guarantee: number
  maximum: number
  used: number
  /** Active members are those with a task waiting. */
  usedByActive: number
  weightOfActive: number
}

/** YARN's user limit. A member may start a task while they hold no more than this, so they can end one task over. */
export function memberLimit(leaf: LeafLoad, settings: Inherited, member: string, plan: QueuePlan): number {
  const unit = plan.allocationUnitMiB ?? USUAL_UNIT_MIB
  const guarantee = Math.max(leaf.guarantee, unit)
  const capacity = leaf.used < guarantee ? guarantee : leaf.used + unit
  const limit = Math.max(
    (leaf.usedByActive + unit) / leaf.weightOfActive,
    (capacity * settings.memberMinimumPercent) / 100,
  )
  const cap =
    settings.memberFactor === null || leaf.guarantee === 0 ? leaf.maximum : guarantee * settings.memberFactor
  return down(up(Math.min(limit, cap), unit) * memberWeight(settings, member), unit)
}

/** YARN's limits on what drivers may hold. `reach` is what the leaf could have now. */
export function driverLimits(
  leaf: { guarantee: number; reach: number; activeMembers: number },
  { driverPercent, memberFactor, memberMinimumPercent }: Inherited,
  plan: QueuePlan,
): { whole: number; eachMember: number } {
  const unit = plan.allocationUnitMiB ?? USUAL_UNIT_MIB
  const whole = up((Math.max(leaf.guarantee, leaf.reach) * driverPercent) / 100, unit)
  const memberPart =
    memberFactor === null ? 1 : Math.max(memberMinimumPercent / 100, 1 / leaf.activeMembers) * memberFactor
  return {
    whole,
    eachMember: Math.min(whole, up(((leaf.guarantee * driverPercent) / 100) * memberPart, unit)),
  }
}
