import { z } from 'zod'
import type { SshAddress } from '../model/login'
import { MAX_TAKE_BACK_SECONDS } from '../model/node'
import type { Notice } from '../model/notices'
import type { ConfiguredHost } from '../model/onboarding'
import { formatDuration } from '../model/units'
import { DAY_MINUTES, isTimeZone } from '../model/working-hours'
import { between, cpuMilli, memoryMiB, named, nothing, path, rate, text } from './schemas'
import type { NodeDetail, NodeView } from './views'

const workingHours = z.strictObject({
  days: z.array(between(0, 6)).min(1).max(7),
  from: between(0, DAY_MINUTES - 1),
  to: between(0, DAY_MINUTES),
  timeZone: text.refine(isTimeZone),
})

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
export const conversation = { ticket: text.default(''), interactive: z.boolean().default(false) }

/** Several are separated by commas. */
export const fingerprints = z.string().max(32_768)

const server = z.object({
  host: text,
  port: between(1, 65_535),
  user: text,
  hostKey: z.base64().max(8192),
  alias: text.optional(),
})

/** The admin's computer has logged in there, and has let the controller's key in. */
const introduced = server.extend({ via: z.array(server).max(16).optional() }).optional()

export const nodeInputs = {
  'nodes.list': nothing,
  'nodes.show': named,
  'nodes.add': z.strictObject({
    /** Null adds this computer. */
    target: text.nullable(),
    port: between(1, 65_535).optional(),
    keyFile: path.optional(),
    sshConfig: path.optional(),
    fingerprint: fingerprints.optional(),
    name: text.optional(),
    folder: path.optional(),
    /** Calls that name the same batch share what the admin types, and a jump host's failure. */
    batch: text.optional(),
    introduced,
    ...offer,
    ...conversation,
  }),
  'nodes.answer': z.strictObject({
    ticket: text,
    answer: text.nullable(),
    share: z.boolean().optional(),
    remember: z.boolean().optional(),
  }),
  'nodes.abandon': z.strictObject({ ticket: text }),
  'nodes.reconnect': named.extend({
    fingerprint: fingerprints.optional(),
    keyFile: path.optional(),
    introduced,
    ...conversation,
  }),
  /** What an admin's computer needs to introduce a machine. */
  'nodes.ways': nothing,
  'nodes.retry': z.strictObject({ hasSlept: z.boolean().default(false) }),
  'nodes.stopStrays': named,
  /** Replaces all of a node's settings. */
  'nodes.update': named.extend({ folder: path, ...offer }),
  'nodes.takeBack': named.extend({ seconds: between(1, MAX_TAKE_BACK_SECONDS, formatDuration) }),
  'nodes.drain': named.extend({ move: z.boolean().default(false) }),
  'nodes.resume': named,
  'nodes.forgetGpus': named,
  'nodes.declareLost': named,
  'nodes.remove': named.extend({ outputs: z.enum(['keep', 'delete']).optional() }),
  'nodes.folders': named.extend({ path }),
  'nodes.checkLogout': named,
  'nodes.sshHosts': z.strictObject({ sshConfig: path.optional() }),
}

export interface NodeResults {
  'nodes.list': NodeView[]
  'nodes.show': NodeDetail
  'nodes.add': { name: string; warnings: Notice[] }
  'nodes.sshHosts': ConfiguredHost[]
  /** `keys` are public, with their types. */
  'nodes.ways': { keys: string[]; nodes: { name: string; ssh: SshAddress | null }[] }
  'nodes.remove': { leftBehind: string | null; reached: boolean }
  'nodes.folders': { path: string; folders: string[] }
}
