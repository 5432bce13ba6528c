import type { ResourceKind, Resources } from '../resources'

export interface Quantity<Unit extends string> {
  unit: Unit
  /** An amount is in the resource's own unit: milli-CPUs, MiB or GPUs. */
  value: number
}

type Measure<Unit extends string> =
  Quantity<Unit> | { unit: 'each'; of: Partial<Record<ResourceKind, Quantity<Unit | 'amount'>>> }

/**
 * A part of the parent's guarantee. Amounts are served first, percentages divide what they leave, and weights
 * divide the rest. A resource that `each` leaves out follows the first one that it names.
 */
export type Guarantee = Measure<'percent' | 'weight'>

/** `percent` is of the parent's maximum and `labPercent` of the lab. A resource that `each` leaves out has no limit. */
export type Maximum = Measure<'percent' | 'labPercent'>

export interface Share {
  guarantee: Guarantee
  maximum: Maximum
}

export interface Acl {
  everyone: boolean
  members: string[]
  groups: string[]
}

export const ORDERINGS = ['fair', 'fifo', 'strictFifo', 'drf', 'shortestFirst', 'roundRobin'] as const
export const CHILD_ORDERS = ['share', 'priority', 'age'] as const
export const PREEMPTIBLE = ['restartable', 'any', 'off'] as const
export const WARNING_SIGNALS = ['TERM', 'INT', 'USR1', 'USR2'] as const
export type OrderingName = (typeof ORDERINGS)[number]
export type WarningSignal = (typeof WARNING_SIGNALS)[number]

/** What a queue takes from its parent unless it says otherwise. Null means no limit, or never. */
export interface Inherited {
  /** Between the jobs of a leaf. */
  ordering: OrderingName
  /** Between the queues of a parent. */
  childOrder: (typeof CHILD_ORDERS)[number]
  sliceSeconds: number
  priorities: boolean
  /** For members who do not administer the queue. */
  maxPriority: number | null
  memberMinimumPercent: number
  memberFactor: number | null
  memberWeights: { member: string; weight: number }[]
  driverPercent: number
  /** Which of this queue's tasks may be taken. */
  preemptible: (typeof PREEMPTIBLE)[number]
  warningSignal: WarningSignal
  graceSeconds: number
  /** How long this queue goes short before it takes from others. */
  guaranteeTimeoutSeconds: number | null
  fairShareTimeoutSeconds: number | null
  fairShareThresholdPercent: number
  /** A task is stopped as soon as it is over its memory request, and not only when its node runs short. */
  strictMemory: boolean
  /** How many times its memory request a task may map. */
  virtualMemoryRatio: number | null
  logLimitMiB: number
  /** The labels that it may ask for. Null is all. */
  labels: string[] | null
  defaultLabel: string
}

export const DEFAULTS: Inherited = {
  ordering: 'fair',
  childOrder: 'share',
  sliceSeconds: 60,
  priorities: true,
  maxPriority: null,
  memberMinimumPercent: 100,
  memberFactor: null,
  memberWeights: [],
  driverPercent: 10,
  preemptible: 'restartable',
  warningSignal: 'TERM',
  graceSeconds: 15,
  guaranteeTimeoutSeconds: 0,
  fairShareTimeoutSeconds: null,
  fairShareThresholdPercent: 50,
  strictMemory: false,
  virtualMemoryRatio: null,
  logLimitMiB: 256,
  labels: null,
  defaultLabel: '',
}

/** Too many accepted jobs refuses the next. The other two make it wait. */
export const JOB_LIMITS = ['acceptedJobs', 'runningJobs', 'activeTasks'] as const
export type JobLimit = (typeof JOB_LIMITS)[number]
export type JobLimits = Partial<Record<JobLimit, number>>

export interface QueueConfig extends Share, Partial<Inherited> {
  name: string
  children: QueueConfig[]
  /** A floor under a guarantee by weight. */
  minimum?: Partial<Resources>
  /** Its part of labelled nodes. Without an entry it may borrow there, and is guaranteed nothing. */
  labelShares?: (Share & { label: string })[]
  /** Its children's percentages may add up to less than 100. */
  allowUnassigned?: boolean
  /** Counts where its parent's `childOrder` is `priority`. */
  priority?: number
  /** It and everything under it finish their work and accept none. */
  stopped?: boolean
  submitAcl?: Acl
  adminAcl?: Acl
  /** For the whole subtree, so root's are the lab's. */
  limits?: JobLimits
  /** For each member within the subtree. */
  memberLimits?: JobLimits
}

/** Sends a job to `queue`, which may hold `%user`, `%primary_group` and `%secondary_group`. Null refuses it. */
export interface Rule {
  match: 'member' | 'group' | 'everyone'
  name: string
  queue: string | null
}

/** One number for the lab, from which each leaf without a limit of its own gets a part as large as its guarantee. */
export type SharedJobLimit =
  | { form: 'accepted'; jobs: number }
  /** Hadoop 1's form: `jobs` may run, and `acceptFactor` times as many are accepted. */
  | { form: 'running'; jobs: number; acceptFactor: number }

export interface QueuePlan {
  root: QueueConfig
  /** The path of the leaf for jobs that name none and match no rule. */
  defaultQueue: string
  /** The first that matches and leads to a leaf decides. */
  rules: Rule[]
  /** The rules apply even to a job that names a queue. */
  rulesOverride: boolean
  compareBy: 'dominant' | 'memory'
  /** Memory requests are rounded up to a multiple of this. */
  allocationUnitMiB: number | null
  /** Queues this near their guarantees do not preempt each other. */
  tolerancePercent: number
  /** Labels whose idle nodes also take jobs without a label. All others are exclusive. */
  sharedLabels: string[]
  sharedJobLimit: SharedJobLimit | null
  /** These replace root's `memberLimits` for the members that they name. */
  namedLimits: (JobLimits & { member: string })[]
}

/** YARN's default, for a queue that switches the limit on without a number. */
export const USUAL_VIRTUAL_RATIO = 2.1
export const MAX_QUEUES = 5000
export const MAX_DEPTH = 64
export const MAX_PRIORITY = 1000

export const percent = (value: number): Quantity<'percent'> => ({ unit: 'percent', value })
export const weight = (value: number): Quantity<'weight'> => ({ unit: 'weight', value })
export const everyone = (): Acl => ({ everyone: true, members: [], groups: [] })
export const nobody = (): Acl => ({ everyone: false, members: [], groups: [] })

export function newQueue(name: string, guarantee: Guarantee, more: Partial<QueueConfig> = {}): QueueConfig {
  return { name, guarantee, maximum: percent(100), children: [], ...more }
}

export function planAround(root: QueueConfig, defaultQueue: string): QueuePlan {
  return {
    root,
    defaultQueue,
    rules: [],
    rulesOverride: false,
    compareBy: 'dominant',
    allocationUnitMiB: null,
    tolerancePercent: 10,
    sharedLabels: [],
    sharedJobLimit: null,
    namedLimits: [],
  }
}

export const FAIR_SHARE_TIMEOUT_SECONDS = 60

export function initialPlan(): QueuePlan {
  const children = [newQueue('default', percent(100), { submitAcl: everyone() })]
  const root = newQueue('root', percent(100), {
    children,
    fairShareTimeoutSeconds: FAIR_SHARE_TIMEOUT_SECONDS,
  })
  return planAround(root, 'root.default')
}
