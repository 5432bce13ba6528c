// The shape of a queue plan. Whether its values make sense is for model/queues/problems.ts.
import { z } from 'zod'
import {
  CHILD_ORDERS,
  JOB_LIMITS,
  ORDERINGS,
  PREEMPTIBLE,
  WARNING_SIGNALS,
  type QueueConfig,
  type QueuePlan,
} from '../model/queues/config'
import { RESOURCE_KINDS } from '../model/resources'

const name = z.string().max(4096)
const number = z.number()
const limit = number.nullable()
const jobLimits = Object.fromEntries(JOB_LIMITS.map((key) => [key, number.int().optional()]))
const acl = z.strictObject({ everyone: z.boolean(), members: z.array(name), groups: z.array(name) })

function measure<const Unit extends string>(...units: [Unit, ...Unit[]]) {
  const part = z.strictObject({ unit: z.enum([...units, 'amount' as const]), value: number })
  return z.union([
    z.strictObject({ unit: z.enum(units), value: number }),
    z.strictObject({ unit: z.literal('each'), of: z.partialRecord(z.enum(RESOURCE_KINDS), part) }),
  ])
}
const share = { guarantee: measure('percent', 'weight'), maximum: measure('percent', 'labPercent') }

const settings = z.strictObject({
  ordering: z.enum(ORDERINGS),
  childOrder: z.enum(CHILD_ORDERS),
  sliceSeconds: number,
  priorities: z.boolean(),
  maxPriority: limit,
  memberMinimumPercent: number,
  memberFactor: limit,
  memberWeights: z.array(z.strictObject({ member: name, weight: number })),
  driverPercent: number,
  preemptible: z.enum(PREEMPTIBLE),
  warningSignal: z.enum(WARNING_SIGNALS),
  graceSeconds: number,
  guaranteeTimeoutSeconds: limit,
  fairShareTimeoutSeconds: limit,
  fairShareThresholdPercent: number,
  strictMemory: z.boolean(),
  virtualMemoryRatio: limit,
  logLimitMiB: number.int(),
  labels: z.array(name).nullable(),
  defaultLabel: name,
  minimum: z.partialRecord(z.enum(RESOURCE_KINDS), number),
  labelShares: z.array(z.strictObject({ label: name, ...share })),
  allowUnassigned: z.boolean(),
  priority: number,
  stopped: z.boolean(),
  submitAcl: acl,
  adminAcl: acl,
  limits: z.strictObject(jobLimits),
  memberLimits: z.strictObject(jobLimits),
})

const queue: z.ZodType<QueueConfig, QueueConfig> = settings
  .partial()
  .extend({ name, ...share, children: z.array(z.lazy(() => queue)) })

export const planSchema: z.ZodType<QueuePlan, QueuePlan> = z.strictObject({
  root: queue,
  defaultQueue: name,
  rules: z.array(
    z.strictObject({ match: z.enum(['member', 'group', 'everyone']), name, queue: name.nullable() }),
  ),
  rulesOverride: z.boolean(),
  compareBy: z.enum(['dominant', 'memory']),
  allocationUnitMiB: number.int().nullable(),
  tolerancePercent: number,
  sharedLabels: z.array(name),
  sharedJobLimit: z
    .union([
      z.strictObject({ form: z.literal('accepted'), jobs: number }),
      z.strictObject({ form: z.literal('running'), jobs: number, acceptFactor: number }),
    ])
    .nullable(),
  namedLimits: z.array(z.strictObject({ member: name, ...jobLimits })),
})
