import { z } from 'zod'
import { KEEP_AWAKE_CHOICES } from '../model/settings'
import { computerInputs, type ComputerMethod } from './computer'
import { dataInputs } from './data'
import { enrolmentInputs } from './enrolment'
import { fileInputs } from './files'
import { formatInputs } from './formats'
import { jobInputs } from './jobs'
import { alertInputs } from './alerts'
import { logInputs } from './logs'
import { memberInputs } from './members'
import { nodeInputs } from './nodes'
import { planSchema } from './plan-schema'
import { replayInputs } from './replay'
import { between, nothing, text } from './schemas'
import { useInputs } from './use'

/** What a controller answers. */
export const labInputs = {
  'lab.status': nothing,
  'settings.get': nothing,
  'settings.update': z.strictObject({ adminName: text, keepAwake: z.enum(KEEP_AWAKE_CHOICES) }).partial(),

  'recovery.release': nothing,
  'recovery.takeOver': nothing,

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

  ...replayInputs,
  ...memberInputs,
  ...enrolmentInputs,
  ...nodeInputs,
  ...dataInputs,
  ...jobInputs,
  ...fileInputs,
  ...formatInputs,

  ...logInputs,
  ...useInputs,
  ...alertInputs,
}

export const inputs = { ...labInputs, ...computerInputs }

export type LabMethod = keyof typeof labInputs
export type Method = LabMethod | ComputerMethod
export type Input<M extends Method> = z.input<(typeof inputs)[M]>
export type ValidInput<M extends Method> = z.output<(typeof inputs)[M]>
