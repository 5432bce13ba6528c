import type { ValidInput } from '../contract/inputs'
import type { Member, MemberKey } from '../model/members'
import { checkedName, nameFrom } from '../model/names'
import { Refusal } from '../model/notices'
import type { Settings } from '../model/settings'
import type { Context } from './context'

/** The lab's people and groups, and the settings of the one who sits at the controller. */
export class Members {
  all: Member[]
  groups: string[]
  settings: Settings
  onChange = (): void => {}
  private doubted: Set<string>

  constructor(private readonly context: Context) {
    const { store, host } = context
    const stored = store.document('settings')
    this.settings = stored ?? {
      adminName: nameFrom(host.accountName, 'admin'),
      welcomed: false,
      keepAwake: 'ask',
    }
    const people = store.document('people') ?? {
      members: [{ id: '', name: this.settings.adminName, groups: [], admin: true, keys: [] }],
      groups: [],
    }
    const isWhole = people.members.every(({ id }) => id)
    this.all = people.members.map((member) =>
      member.id ? member : { ...member, id: this.newId(), keys: [] },
    )
    this.groups = people.groups
    this.doubted = doubtedIn(this.all)
    if (!isWhole) this.save()
  }

  find(name: string): Member | undefined {
    return this.all.find((member) => member.name === name)
  }

  byId(id: string): Member | undefined {
    return this.all.find((member) => member.id === id)
  }

  holding(fingerprint: string): Member | undefined {
    return this.all.find(({ keys }) => keys.some((key) => key.fingerprint === fingerprint))
  }

  get owner(): Member {
    return this.named(this.settings.adminName)
  }

  isOwner({ name }: Member): boolean {
    return name === this.settings.adminName
  }

  named(name: string, field = 'member'): Member {
    const member = this.find(name.trim().normalize())
    if (!member) throw new Refusal('unknownMember', { name }, field)
    return member
  }

  add({ name, groups, admin }: ValidInput<'members.add'>): Member {
    const member = {
      id: this.newId(),
      name: this.unusedName(name, 'name'),
      groups: checkedGroups(groups),
      admin,
      keys: [],
    }
    this.all.push(member)
    this.save()
    return member
  }

  /** Changes all of it or nothing. */
  update(
    member: Member,
    {
      newName = member.name,
      groups = member.groups,
      admin = member.admin,
    }: Omit<ValidInput<'members.update'>, 'name'>,
    field = 'name',
  ): void {
    const isOwner = member.name === this.settings.adminName
    if (isOwner && !admin) throw new Refusal('ownerStays', { name: member.name })
    const name = newName.trim() === member.name ? member.name : this.unusedName(newName, field)
    Object.assign(member, { name, groups: checkedGroups(groups), admin })
    if (isOwner) this.settings = { ...this.settings, adminName: name }
    this.save()
  }

  setKeys(member: Member, keys: MemberKey[]): void {
    member.keys = keys
    this.save()
  }

  remove(member: Member): void {
    this.all = this.all.filter((other) => other !== member)
    this.save()
  }

  isInDoubt(name: string): boolean {
    return this.doubted.has(name)
  }

  /** Whoever sits at the controller is there to be seen, but a key of theirs may have been removed since. */
  doubtAll(): void {
    for (const member of this.all)
      if (this.isOwner(member)) member.keys = []
      else member.unconfirmed = true
    this.save()
  }

  confirm(member: Member): void {
    delete member.unconfirmed
    this.save()
  }

  addGroup(text: string): string {
    const name = checkedName(text)
    if (this.groups.includes(name)) throw new Refusal('nameTaken', { name }, 'name')
    this.groups.push(name)
    this.save()
    return name
  }

  removeGroup(name: string): void {
    if (!this.groups.includes(name)) throw new Refusal('unknownGroup', { name }, 'name')
    for (const holder of [this, ...this.all]) holder.groups = holder.groups.filter((group) => group !== name)
    this.save()
  }

  changeSettings(settings: Partial<Settings>): void {
    this.settings = { ...this.settings, ...settings }
    this.save()
  }

  private newId(): string {
    return Math.floor(this.context.random() * 2 ** 52).toString(36)
  }

  private unusedName(text: string, field: string): string {
    const name = checkedName(text, field)
    if (this.find(name)) throw new Refusal('nameTaken', { name }, field)
    return name
  }

  private save(): void {
    const { store, changes } = this.context
    // Putting a member in a group makes the group.
    this.groups = [...new Set([...this.groups, ...this.all.flatMap(({ groups }) => groups)])].sort()
    this.doubted = doubtedIn(this.all)
    store.saveDocument('people', { members: this.all, groups: this.groups })
    store.saveDocument('settings', this.settings)
    changes.note('members')
    changes.note('settings')
    this.onChange()
  }
}

const doubtedIn = (members: Member[]): Set<string> =>
  new Set(members.filter(({ unconfirmed }) => unconfirmed).map(({ name }) => name))

const checkedGroups = (groups: string[]): string[] => [
  ...new Set(groups.map((group) => checkedName(group, 'groups'))),
]
