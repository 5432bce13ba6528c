import type { BackupsView, DataMethod } from '../contract/data'
import type { Backup, RestorePlan } from '../model/backups'
import type { Handlers } from './call'
import { labFacts } from './diagnostics'

/** Looks after the data folder. It outlasts the controller, which a restore replaces. */
export interface DataKeeper {
  view(): BackupsView
  /** Replaces the one listener, which is told when the view changes. */
  watch(listener: () => void): void
  backUp(): Promise<Backup>
  /** After a change that a restore should not do without. */
  backUpSoon(): void
  plan(name: string | undefined): Promise<RestorePlan>
  restore(name: string | undefined, actor: string): Promise<RestorePlan>
  diagnostics(lab: object | null): Promise<string>
}

export const dataHandlers: Pick<Handlers, DataMethod> = {
  'backups.list'(_, { lab }) {
    const { data, changes } = lab.context
    data.watch(() => changes.note('backups'))
    return data.view()
  },
  async 'backups.make'(_, { lab }) {
    await lab.context.store.committed()
    return lab.context.data.backUp()
  },
  'backups.restore': ({ name, dryRun }, { lab: { context }, caller }) =>
    dryRun ? context.data.plan(name) : context.data.restore(name, caller.name),
  'diagnostics.collect': (_, { lab }) => lab.context.data.diagnostics(labFacts(lab)),
}
