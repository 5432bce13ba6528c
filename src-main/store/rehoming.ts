// Each computer has its own way to the nodes, so a database that goes to another is given that one's.
import Sqlite from 'better-sqlite3'
import type { SshAddress } from '../model/login'
import type { LabNode } from '../model/node'
import type { Notice } from '../model/notices'
import { nodesIn } from './carrying-over'

export interface Rehoming {
  wayTo(node: LabNode): SshAddress
  /** For the audit log, as the first admin's. */
  entry?: { at: number; change: Notice }
}

/** `file` is a copy that nothing else has open. */
export function rehome(file: string, rehoming: Rehoming): void {
  const database = new Sqlite(file, { fileMustExist: true })
  try {
    database.pragma('fullfsync = ON')
    database.transaction(() => {
      const save = database.prepare('UPDATE nodes SET record = ? WHERE id = ?')
      for (const node of nodesIn(database))
        save.run(JSON.stringify({ ...node, ssh: rehoming.wayTo(node) }), node.id)
      const { entry } = rehoming
      const sql = `INSERT INTO audit (at, actor, change) SELECT ?, value ->> '$.adminName', ? FROM documents WHERE key = 'settings'`
      if (entry) database.prepare(sql).run(entry.at, JSON.stringify(entry.change))
    })()
  } finally {
    database.close()
  }
}
