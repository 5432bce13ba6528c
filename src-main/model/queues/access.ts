import type { Member } from '../members'
import type { Acl } from './config'
import type { Queue } from './tree'

export type Right = 'submit' | 'administer'

/** Why a member has a right. */
export type Grant =
  | { through: 'labAdmin' }
  | { through: 'everyone' | 'name' | 'group'; queue: string; list: Right; group?: string }

function grantIn(acl: Acl | undefined, member: Member, queue: string, list: Right): Grant | undefined {
  if (!acl) return undefined
  if (acl.everyone) return { through: 'everyone', queue, list }
  if (acl.members.includes(member.name)) return { through: 'name', queue, list }
  const group = member.groups.find((name) => acl.groups.includes(name))
  return group === undefined ? undefined : { through: 'group', queue, list, group }
}

/** Access is the union of a queue and its ancestors, and whoever administers a queue may submit to it. */
export function grantOf(member: Member, right: Right, queue: Queue): Grant | undefined {
  if (member.admin) return { through: 'labAdmin' }
  for (const { path, config } of queue.lineage) {
    const submits = right === 'submit' ? grantIn(config.submitAcl, member, path, 'submit') : undefined
    const grant = submits ?? grantIn(config.adminAcl, member, path, 'administer')
    if (grant) return grant
  }
  return undefined
}

/** Why a member may submit, naming the stronger right where they have both. */
export const strongestGrant = (member: Member, queue: Queue): Grant | undefined =>
  grantOf(member, 'administer', queue) ?? grantOf(member, 'submit', queue)
