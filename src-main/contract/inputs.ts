import { z } from 'zod'

import { MAX_TAKE_BACK_SECONDS } from '../model/node'

import { KEEP_AWAKE_CHOICES } from '../model/settings'
import { formatDuration } from '../model/units'
import { DAY_MINUTES, isTimeZone } from '../model/working-hours'
import { fileInputs } from './files'
import { formatInputs } from './formats'
import { jobInputs } from './jobs'
import { alertInputs } from './alerts'
import { logInputs } from './logs'
import { planSchema } from './plan-schema'
import { between, cpuMilli, memoryMiB, named, nothing, path, rate, text } from './schemas'
import { useInputs } from './use'

const workingHours = z.strictObject({
  days: z.array(between(0, 6)).min(1).max(7),
  from: between(0, DAY_MINUTES - 1),
  to: between(0, DAY_MINUTES),
  timeZone: text.refine(isTimeZone),
})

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

  ...jobInputs,
  ...fileInputs,
  ...formatInputs,

  ...logInputs,
  ...useInputs,
  ...alertInputs,
}

export type Method = keyof typeof inputs
export type Input<M extends Method> = z.input<(typeof inputs)[M]>
export type ValidInput<M extends Method> = z.output<(typeof inputs)[M]>
