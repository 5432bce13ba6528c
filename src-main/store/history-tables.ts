import type { AuditEntry, Revision } from '../contract/views'
import type { QueuePlan } from '../model/queues/config'
import type { Connection } from './connection'

const KEPT_PLANS = 100

/** What admins have changed: each version of the queues, and the audit log. */
export class HistoryTables {
  constructor(private readonly connection: Connection) {}

  addPlan(at: number, actor: string, plan: QueuePlan): number {
    const sql = 'INSERT INTO plans (at, actor, plan) VALUES (?, ?, ?)'
    const revision = Number(this.connection.write(sql, at, actor, JSON.stringify(plan)).lastInsertRowid)
    this.connection.write('DELETE FROM plans WHERE revision <= ?', revision - KEPT_PLANS)
    return revision
  }

  /** Without a revision, the latest. */
  plan(revision?: number): (Revision & { plan: QueuePlan }) | undefined {
    const sql = 'SELECT * FROM plans WHERE revision = coalesce(?, (SELECT max(revision) FROM plans))'
    const [row] = this.connection.all<Revision & { plan: string }>(sql, revision ?? null)
    return row && { ...row, plan: JSON.parse(row.plan) as QueuePlan }
  }

  revisions(): Revision[] {
    return this.connection.all('SELECT revision, at, actor FROM plans ORDER BY revision DESC')
  }

  addEntry({ at, actor, change }: Omit<AuditEntry, 'id'>): void {
    this.connection.write(
      'INSERT INTO audit (at, actor, change) VALUES (?, ?, ?)',
      at,
      actor,
      JSON.stringify(change),
    )
  }

  /** Newest first. */
  entries(before: number, limit: number): AuditEntry[] {
    const sql = 'SELECT * FROM audit WHERE id < ? ORDER BY id DESC LIMIT ?'
    const rows = this.connection.all<Omit<AuditEntry, 'change'> & { change: string }>(sql, before, limit)
    return rows.map((row) => ({ ...row, change: JSON.parse(row.change) as AuditEntry['change'] }))
  }
}
