import { z } from 'zod'
import { MAX_CARDS } from '../model/gpu'
import { DEFAULT_REQUEST, JOB_STATES, MAX_TASKS } from '../model/job'
import { MAX_TAKE_BACK_SECONDS } from '../model/node'
import { MAX_PRIORITY } from '../model/queues/config'
import { KEEP_AWAKE_CHOICES } from '../model/settings'
import { formatAmount, formatDuration, formatMemory, formatRate } from '../model/units'
import { DAY_MINUTES, isTimeZone } from '../model/working-hours'
import { planSchema } from './plan-schema'
import { useInputs } from './use'

/** The message carries the bounds in the user's units, for the `outOfRange` notice. */
function between(least: number, most: number, format: (value: number) => string = String) {
  const error = `${format(least)}…${format(most)}`
  return z.number().min(least, error).max(most, error).int()
}

const nothing = z.object({})
const text = z.string().max(4096)
const path = text.regex(/^[^\0\n]+$/)
const jobId = z.number().int()
const jobIds = z.strictObject({ ids: z.array(jobId).max(100_000) })
const named = z.strictObject({ name: text })
const cpuMilli = between(10, 100_000_000, (amount) => formatAmount('cpuMilli', amount))
const memoryMiB = between(1, 1024 ** 3, formatMemory)

const rate = between(1024, 1024 ** 4, formatRate)
const workingHours = z.strictObject({
  days: z.array(between(0, 6)).min(1).max(7),
  from: between(0, DAY_MINUTES - 1),
  to: between(0, DAY_MINUTES),
  timeZone: text.refine(isTimeZone),
})

const priority = between(-MAX_PRIORITY, MAX_PRIORITY)
const membership = { groups: z.array(text).max(1000), admin: z.boolean() }

const offer = {
  cpuMilli: cpuMilli.optional(),
  memoryMiB: memoryMiB.optional(),
  dedicated: z.boolean().default(false),
  label: text.optional(),
  rack: text.optional(),
  reserveCpuMilli: z.number().int().min(0).optional(),
  reserveMemoryMiB: z.number().int().min(0).optional(),
  diskRate: rate.optional(),
  networkRate: rate.optional(),
  pinning: z.boolean().optional(),
  owner: text.optional(),
  workingHours: workingHours.optional(),
}

/** Onboarding events carry the caller's `ticket`. Questions are asked only of an `interactive` caller. */
const conversation = { ticket: text.default(''), interactive: z.boolean().default(false) }

export const inputs = {
  'lab.status': nothing,
  'settings.get': nothing,
  'settings.update': z.strictObject({ adminName: text, keepAwake: z.enum(KEEP_AWAKE_CHOICES) }).partial(),

  'members.list': nothing,
  'members.add': named.extend({
    groups: membership.groups.default([]),
    admin: membership.admin.default(false),
  }),
  'members.update': named.extend(z.object({ newName: text, ...membership }).partial().shape),
  'members.remove': named,
  'groups.list': nothing,
  'groups.add': named,
  'groups.remove': named,
  'audit.list': z.strictObject({
    before: z.number().int().optional(),
    limit: between(1, 10_000).default(100),
  }),

  'queues.list': z.strictObject({ label: text.default('') }),
  'queues.plan': z.strictObject({ revision: z.number().int().optional() }),
  'queues.history': nothing,
  /** Refused if the plan in force is no longer the revision that it is `basedOn`. */
  'queues.apply': z.strictObject({ plan: planSchema, basedOn: z.number().int().optional() }),
  'queues.readHadoop': z.strictObject({ text: z.string() }),
  'queues.writeHadoop': z.strictObject({ format: z.enum(['capacity', 'fair']) }),

  'nodes.list': nothing,
  'nodes.show': named,
  'nodes.add': z.strictObject({
    /** Null adds this computer. */
    target: text.nullable(),
    port: between(1, 65_535).optional(),
    keyFile: path.optional(),
    sshConfig: path.optional(),
    fingerprint: text.optional(),
    name: text.optional(),
    folder: path.optional(),
    ...offer,
    ...conversation,
  }),
  'nodes.answer': z.strictObject({ ticket: text, answer: text.nullable() }),
  'nodes.abandon': z.strictObject({ ticket: text }),
  'nodes.reconnect': named.extend({
    fingerprint: text.optional(),
    keyFile: path.optional(),
    ...conversation,
  }),
  'nodes.retry': nothing,
  /** Replaces all of a node's settings. */
  'nodes.update': named.extend({ folder: path, ...offer }),
  'nodes.takeBack': named.extend({ seconds: between(1, MAX_TAKE_BACK_SECONDS, formatDuration) }),
  'nodes.drain': named.extend({ move: z.boolean().default(false) }),
  'nodes.resume': named,
  'nodes.forgetGpus': named,
  'nodes.declareLost': named,
  'nodes.remove': named.extend({ outputs: z.enum(['keep', 'delete']).optional() }),
  'nodes.folders': named.extend({ path }),

  'jobs.submit': z.strictObject({
    name: z.string().max(200).optional(),
    command: z.union([z.strictObject({ argv: z.array(z.string()) }), z.strictObject({ shell: z.string() })]),
    workdir: path.optional(),
    env: z.record(z.string(), z.string()).default({}),
    cpuMilli: cpuMilli.default(DEFAULT_REQUEST.cpuMilli),
    memoryMiB: memoryMiB.default(DEFAULT_REQUEST.memoryMiB),
    gpus: between(0, MAX_CARDS).default(DEFAULT_REQUEST.gpus),
    gpuMemoryMiB: memoryMiB.optional(),
    gpuModel: z.string().trim().max(100).optional(),
    diskRate: rate.optional(),
    networkRate: rate.optional(),
    timeLimitSeconds: between(1, 366 * 86_400, formatDuration).optional(),
    taskCount: between(1, MAX_TASKS).default(1),
    queue: text.optional(),
    member: text.optional(),
    priority: priority.default(0),
    restartable: z.boolean().default(false),
    node: text.optional(),
    rack: text.optional(),
    preferred: z.boolean().optional(),
    label: text.optional(),
    exclude: z.array(text).max(1000).optional(),
  }),
  'jobs.runAgain': z.strictObject({ id: jobId }),
  'jobs.list': z.strictObject({
    states: z.array(z.enum(JOB_STATES)).optional(),
    /** Newest first, starting below this id. */
    before: jobId.optional(),
    limit: between(1, 10_000).default(100),
  }),
  'jobs.show': z.strictObject({ id: jobId }),
  'jobs.wait': jobIds,
  'jobs.cancel': jobIds,
  'jobs.move': z.strictObject({ id: jobId, queue: text }),
  'jobs.prioritise': z.strictObject({ id: jobId, priority }),
  'jobs.resize': z.strictObject({
    id: jobId,
    /** Needed only where several run. */
    task: z.number().int().optional(),
    cpuMilli: cpuMilli.optional(),
    memoryMiB: memoryMiB.optional(),
  }),
  'jobs.log': z.strictObject({
    id: jobId,
    task: z.number().int().default(0),
    /** Counted from 1. Without it, the latest. */
    attempt: z.number().int().min(1).optional(),
    /** Negative counts from the end. */
    offset: z.number().int().default(0),
  }),

  ...useInputs,
}

export type Method = keyof typeof inputs
export type Input<M extends Method> = z.input<(typeof inputs)[M]>
export type ValidInput<M extends Method> = z.output<(typeof inputs)[M]>
