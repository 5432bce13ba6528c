// The SSH keys by which members connect.
import type { ValidInput } from '../contract/inputs'
import { MEMBER_LIMITS } from '../model/member-limits'
import type { Member, MemberKey } from '../model/members'
import { notice, Refusal } from '../model/notices'
import { readPublicKeys } from '../nodes/ssh/public-keys'
import type { Call } from './call'

/** Those in `text` that `member` does not have yet. It refuses all of them or none. */
export function newKeys({ lab, door }: Call, text: string, member?: Member): MemberKey[] {
  const keys = readPublicKeys(text).filter(({ fingerprint }) => {
    const holder = lab.members.holding(fingerprint)
    if (holder && holder !== member) throw new Refusal('keyTaken', { fingerprint, name: holder.name }, 'keys')
    return !holder
  })
  const most = MEMBER_LIMITS.keys
  if (keys.length + (member?.keys.length ?? 0) > most) throw new Refusal('tooManyKeys', { most }, 'keys')
  for (const key of keys) door.checkUsable(key)
  return keys
}

export async function giveKeys({ lab, audit, door }: Call, member: Member, keys: MemberKey[]): Promise<void> {
  lab.members.setKeys(member, [...member.keys, ...keys])
  for (const { fingerprint } of keys) audit(notice('keyAdded', { name: member.name, fingerprint }))
  await door.follow()
}

export function addKeys(call: Call, { name, keys }: ValidInput<'members.addKeys'>): Promise<void> {
  const member = call.lab.members.named(name, 'name')
  return giveKeys(call, member, newKeys(call, keys, member))
}

export async function removeKey(
  { lab, audit, door }: Call,
  { name, fingerprint }: ValidInput<'members.removeKey'>,
): Promise<void> {
  const member = lab.members.named(name, 'name')
  if (lab.members.holding(fingerprint) !== member)
    throw new Refusal('noSuchKey', { name, fingerprint }, 'fingerprint')
  lab.members.setKeys(
    member,
    member.keys.filter((key) => key.fingerprint !== fingerprint),
  )
  audit(notice('keyRemoved', { name: member.name, fingerprint }))
  await door.follow()
}
