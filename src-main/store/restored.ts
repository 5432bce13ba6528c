// What a backup is given before it becomes the live database.
import Sqlite from 'better-sqlite3'
import type { Backup } from '../model/backups'
import { notice } from '../model/notices'
import { LAUNCH_RECORD_DAYS, type Recovery } from '../model/recovery'
import { DAY_MS } from '../model/retention'
import { archivesIn } from './archives'
import type { BackupShelf } from './backup-shelf'
import { carryOver, laterRecord } from './carrying-over'
import { columnIn } from './reading'

/** The other backups count too, since they may know more than is left of a damaged database. */
function lastJobId(shelf: BackupShelf): number {
  const files = [shelf.database, ...shelf.list().map((backup) => shelf.fileOf(backup))]
  const queries = [`SELECT seq FROM sqlite_sequence WHERE name = 'jobs'`, 'SELECT max(id) FROM jobs']
  const ids = files.flatMap((file) => queries.map((sql) => Number(columnIn(file, sql)?.[0])))
  return Math.max(0, ...ids.filter(Number.isSafeInteger))
}

export function markRestored(file: string, shelf: BackupShelf, backup: Backup, actor: string): void {
  const recovery: Recovery = { backupAt: backup.at }
  const change = notice('backupRestored', { name: backup.name })
  const [now, lastId] = [shelf.now(), lastJobId(shelf)]
  const later = laterRecord(shelf, backup, file)
  const database = new Sqlite(file, { fileMustExist: true })
  const run = (sql: string, ...values: unknown[]) => database.prepare(sql).run(...values)
  try {
    database.pragma('synchronous = FULL')
    database.pragma('fullfsync = ON')
    database.transaction(() => {
      run(`INSERT OR REPLACE INTO documents VALUES ('recovery', ?)`, JSON.stringify(recovery))
      run('INSERT INTO audit (at, actor, change) VALUES (?, ?, ?)', now, actor, JSON.stringify(change))
      run(`DELETE FROM sqlite_sequence WHERE name = 'jobs'`)
      run(`INSERT INTO sqlite_sequence VALUES ('jobs', CAST(? AS INTEGER))`, lastId)
      if (later) carryOver(later, database)
      // The nodes can no longer say which of these have run.
      if (now - backup.at > LAUNCH_RECORD_DAYS * DAY_MS)
        run(`UPDATE jobs SET held = 1 WHERE state IN ('waiting', 'running')`)
      // Every snapshot starts its days afresh, known to the backup or not: the replaced database may need it.
      const adopt = `INSERT INTO archives (id, files, bytes, usedAt, stamps) VALUES (?, 0, 0, ?, x'')
        ON CONFLICT DO UPDATE SET usedAt = excluded.usedAt`
      for (const id of archivesIn(shelf.dataFolder)) run(adopt, id, now)
    })()
  } finally {
    database.close()
  }
}
