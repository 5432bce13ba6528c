import type { ValidInput } from '../contract/inputs'
import type { memberInputs } from '../contract/members'
import { notice, Refusal } from '../model/notices'
import type { Call, Handlers } from './call'
import { withdrawEverywhere } from './enrolment/handlers'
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
    audit(notice('memberSaved', member))
  if (member.name === before.name) return
  audit(notice('memberRenamed', { from: before.name, to: member.name }))
  lab.jobs.renameMember(before.name, member.name)
  passOnNodes(lab, before.name, member.name)
  followName(call, 'member', before.name, member.name)
}

export function removeMember(call: Call, name: string): void {
  const { lab, audit } = call
  const member = lab.members.named(name, 'name')
  for (const { record } of lab.jobs.live.values())
    if (record.member === member.name) throw new Refusal('memberBusy', { name })
  lab.members.remove(member)
  withdrawEverywhere(lab, member)
  // No member can have this name, so whoever takes theirs next sees nothing of their jobs.
  lab.context.store.renameMember(member.name, `${member.name} (removed)`)
  audit(notice('memberRemoved', { name: member.name }))
  passOnNodes(lab, member.name, undefined)
  followName(call, 'member', member.name, null)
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
  'members.list': (_, { lab }) => memberList(lab),
  'members.add': (input, { lab, audit }) => audit(notice('memberSaved', lab.members.add(input))),
  'members.update': (input, call) => updateMember(call, input),
  'members.addKeys': () => {},
  'members.removeKey': () => {},
  'members.remove': ({ name }, call) => removeMember(call, name),
  'members.confirm': ({ names }, call) => confirmMembers(call, names),
  'groups.list': (_, { lab }) => lab.members.groups,
  'groups.add': ({ name }, { lab, audit }) =>
    audit(notice('groupAdded', { name: lab.members.addGroup(name) })),
  'groups.remove': ({ name }, call) => removeGroup(call, name),
}
