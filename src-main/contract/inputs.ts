import { z } from 'zod'
import { KEEP_AWAKE_CHOICES } from '../model/settings'
import { dataInputs } from './data'
import { fileInputs } from './files'
import { formatInputs } from './formats'
import { jobInputs } from './jobs'
import { alertInputs } from './alerts'
import { logInputs } from './logs'
import { nodeInputs } from './nodes'
import { planSchema } from './plan-schema'
import { between, named, nothing, text } from './schemas'
import { useInputs } from './use'

const membership = { groups: z.array(text).max(1000), admin: z.boolean() }

export const inputs = {
  'lab.status': nothing,
  'settings.get': nothing,
  'settings.update': z.strictObject({ adminName: text, keepAwake: z.enum(KEEP_AWAKE_CHOICES) }).partial(),

  'recovery.release': nothing,
  'recovery.takeOver': nothing,

  'members.list': nothing,
  'members.add': named.extend({
    groups: membership.groups.default([]),
    admin: membership.admin.default(false),
  }),
  'members.update': named.extend(z.object({ newName: text, ...membership }).partial().shape),
  'members.remove': named,
  'members.confirm': z.strictObject({ names: z.array(text).max(10_000) }),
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

  ...nodeInputs,
  ...dataInputs,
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
