import type { ValidInput } from '../contract/inputs'
import { checkedName, nameFrom } from '../model/names'
import { Refusal } from '../model/notices'
import type { Settings } from '../model/settings'
import type { Context } from './context'

/** The lab's people, and the settings of the one who sits at the controller. */
export class Members {
  readonly names: Set<string>
  settings: Settings

  constructor(
    private readonly context: Context,
    private readonly onRenamed: (from: string, to: string) => void,
  ) {
    const { store, host } = context
    this.names = new Set(store.members())
    const stored = store.document('settings')
    this.settings = stored ?? {
      adminName: nameFrom(host.accountName, 'admin'),
      welcomed: false,
      keepAwake: 'ask',
    }
    if (stored) return
    store.saveDocument('settings', this.settings)
    this.add(this.settings.adminName)
  }

  named(name: string): string {
    if (!this.names.has(name)) throw new Refusal('unknownMember', { name }, 'member')
    return name
  }

  add(text: string): void {
    const name = this.unusedName(text, 'name')
    this.context.store.addMember(name)
    this.names.add(name)
    this.context.changes.note('settings')
  }

  updateSettings({ adminName, keepAwake = this.settings.keepAwake }: ValidInput<'settings.update'>): void {
    if (adminName !== undefined) this.renameAdmin(adminName)
    this.settings = { ...this.settings, keepAwake }
    this.context.store.saveDocument('settings', this.settings)
    this.context.changes.note('settings')
  }

  private renameAdmin(text: string): void {
    const from = this.settings.adminName
    const to = text.trim() === from ? from : this.unusedName(text, 'adminName')
    this.context.store.renameMember(from, to)
    this.names.delete(from)
    this.names.add(to)
    this.settings = { ...this.settings, adminName: to, welcomed: true }
    this.onRenamed(from, to)
  }

  private unusedName(text: string, field: string): string {
    const name = checkedName(text, field)
    if (this.names.has(name)) throw new Refusal('nameTaken', { name }, field)
    return name
  }
}
