import type { ValidInput } from '../contract/inputs'
import type { memberInputs } from '../contract/members'
import type { Member } from '../model/members'
import { notice, Refusal } from '../model/notices'
import type { Call, Handlers } from './call'
import { withdrawEverywhere } from './enrolment/handlers'
import { cancel } from './jobs/requests'
import { addKeys, giveKeys, newKeys, removeKey } from './keys'
import type { Lab } from './lab'
import { followName } from './queues'
import { confirmMembers } from './recovery/requests'
import { memberList } from './views/members'

export const ownerIn = ({ members }: Lab, { owner }: { owner?: string }): string | undefined =>
  owner ? members.named(owner, 'owner').name : undefined

function passOnNodes({ fleet }: Lab, from: string, to: string | undefined): void {
  for (const node of fleet.all()) {
    const { settings } = node.record
    if (settings.owner === from) node.save({ ...node.record, settings: { ...settings, owner: to } })
  }
}

const saved = ({ name, groups, admin }: Member) => notice('memberSaved', { name, groups, admin })

function addMember(call: Call, input: ValidInput<'members.add'>): Promise<void> | undefined {
  const keys = input.keys?.trim() ? newKeys(call, input.keys) : []
  const member = call.lab.members.add(input)
  call.audit(saved(member))
  return keys.length > 0 ? giveKeys(call, member, keys) : undefined
}

export function updateMember(
  call: Call,
  { name, ...change }: ValidInput<'members.update'>,
  field = 'name',
): void {
  const { lab, audit } = call
  const member = lab.members.named(name, 'name')
  const before = { ...member }
  lab.members.update(member, change, field)
  if (member.admin !== before.admin || member.groups.join('\n') !== before.groups.join('\n'))
    audit(saved(member))
  if (member.name === before.name) return
  audit(notice('memberRenamed', { from: before.name, to: member.name }))
  lab.jobs.renameMember(before.name, member.name)
  passOnNodes(lab, before.name, member.name)
  followName(call, 'member', before.name, member.name)
}

function removeMember(
  call: Call,
  { name, cancelJobs }: ValidInput<'members.remove'>,
): Promise<void> | undefined {
  const { lab, audit, door } = call
  const member = lab.members.named(name, 'name')
  if (lab.members.isOwner(member)) throw new Refusal('ownerStays', { name: member.name })
  // What they have submitted for others could run only under their account.
  const jobs = [...lab.jobs.live.values()].filter(
    ({ record }) => record.member === member.name || record.spec.author === member.id,
  )
  if (jobs.length > 0 && !cancelJobs) throw new Refusal('memberBusy', { name })
  cancel(
    call,
    jobs.map(({ record }) => record.id),
  )
  lab.members.remove(member)
  withdrawEverywhere(lab, member)
  // No member can have this name, so whoever takes theirs next sees nothing of their jobs.
  lab.jobs.renameMember(member.name, `${member.name} (removed)`)
  audit(notice('memberRemoved', { name: member.name }))
  passOnNodes(lab, member.name, undefined)
  followName(call, 'member', member.name, null)
  return member.keys.length > 0 ? door.follow() : undefined
}

export function removeGroup(call: Call, name: string): void {
  call.lab.members.removeGroup(name)
  call.audit(notice('groupRemoved', { name }))
  followName(call, 'group', name, null)
}

export function updateSettings(call: Call, { adminName, keepAwake }: ValidInput<'settings.update'>): void {
  const { members } = call.lab
  if (adminName !== undefined) {
    updateMember(call, { name: members.settings.adminName, newName: adminName }, 'adminName')
    members.changeSettings({ welcomed: true })
  }
  if (keepAwake) members.changeSettings({ keepAwake })
}

export const memberHandlers: Pick<Handlers, keyof typeof memberInputs> = {
  'members.list': (_, call) => memberList(call),
  'members.add': (input, call) => addMember(call, input),
  'members.update': (input, call) => updateMember(call, input),
  'members.addKeys': (input, call) => addKeys(call, input),
  'members.removeKey': (input, call) => removeKey(call, input),
  // The copy keeps its caller to the end, for an admin who removes themselves.
  'members.remove': (input, call) => removeMember({ ...call }, input),
  'members.confirm': ({ names }, call) => confirmMembers(call, names),
  'groups.list': (_, { lab }) => lab.members.groups,
  'groups.add': ({ name }, { lab, audit }) =>
    audit(notice('groupAdded', { name: lab.members.addGroup(name) })),
  'groups.remove': ({ name }, call) => removeGroup(call, name),
}
