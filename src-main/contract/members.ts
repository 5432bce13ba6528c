import { z } from 'zod'
import { named, nothing, text } from './schemas'
import type { MemberView } from './views'

const membership = { groups: z.array(text).max(1000), admin: z.boolean() }
/** What a .pub file holds, or several such lines. */
const publicKeys = z.string().max(65_536)

export const memberInputs = {
  'members.list': nothing,
  'members.add': named.extend({
    groups: membership.groups.default([]),
    admin: membership.admin.default(false),
    keys: publicKeys.optional(),
  }),
  'members.update': named.extend(z.object({ newName: text, ...membership }).partial().shape),
  'members.addKeys': named.extend({ keys: publicKeys }),
  'members.removeKey': named.extend({ fingerprint: text }),
  /** Without `cancelJobs`, one who has unfinished jobs is not removed. */
  'members.remove': named.extend({ cancelJobs: z.boolean().default(false) }),
  'members.confirm': z.strictObject({ names: z.array(text).max(10_000) }),
  'groups.list': nothing,
  'groups.add': named,
  'groups.remove': named,
}

export interface MemberResults {
  'members.list': MemberView[]
  'groups.list': string[]
}
