import type { AuditEntries, Notice } from '../model/notices'
import type { Context } from './context'

/** Records a change in the same commit as the change itself. */
export type Audit = (change: Notice<keyof AuditEntries>) => void

export function auditBy(actor: string, { store, clock, changes }: Context): Audit {
  return (change) => {
    store.history.addEntry({ at: clock.now(), actor, change })
    changes.note('audit')
  }
}
