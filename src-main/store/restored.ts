// What a backup is given before it becomes the live database.
import Sqlite from 'better-sqlite3'
import type { Backup } from '../model/backups'
import type { LabNode } from '../model/node'
import { notice } from '../model/notices'
import { LAUNCH_RECORD_DAYS, type Recovery } from '../model/recovery'
import { DAY_MS } from '../model/retention'
import { archivesIn } from './archives'
import type { BackupShelf } from './backup-shelf'
import { reading } from './reading'

/** Undefined if the file is too damaged to say. */
function column(file: string, sql: string): unknown[] | undefined {
  try {
    return reading(file, (database) => database.prepare(sql).pluck().all())
  } catch {
    return undefined
  }
}

const nodesIn = (file: string): LabNode[] | undefined =>
  column(file, 'SELECT record FROM nodes WHERE json_valid(record)')?.map(
    (record) => JSON.parse(record as string) as LabNode,
  )

const labIdIn = (file: string): unknown =>
  column(file, `SELECT value FROM documents WHERE key = 'labId'`)?.[0]

/** Machines do not go back with the record. One that was added or moved since may have run the backup's jobs. */
function presentNodes(shelf: BackupShelf, backup: Backup, file: string): LabNode[] {
  const newer = shelf.list().filter(({ at }) => at > backup.at)
  const [labId, restored] = [labIdIn(file), nodesIn(file) ?? []]
  const later = [shelf.database, ...newer.map((each) => shelf.fileOf(each))]
  const latest =
    later
      .filter((each) => !labId || labIdIn(each) === labId)
      .map(nodesIn)
      .find(Boolean) ?? restored
  const kept = restored.map((node): LabNode => {
    const now = latest.find(({ id }) => id === node.id)
    if (!now) return { ...node, draining: true }
    const { ssh, identity, home, formerRoots, settings } = now
    return {
      ...node,
      ssh,
      identity,
      home,
      formerRoots,
      settings: { ...node.settings, folder: settings.folder },
    }
  })
  const added = latest.filter((node) => restored.every(({ id }) => id !== node.id))
  const isTaken = (name: string) => restored.some((node) => node.name === name)
  return [
    ...kept,
    ...added.map((node) =>
      isTaken(node.name) ? { ...node, name: `${node.name.slice(0, 50)}-${node.id}` } : node,
    ),
  ]
}

/** The other backups count too, since they may know more than is left of a damaged database. */
function lastJobId(shelf: BackupShelf): number {
  const files = [shelf.database, ...shelf.list().map((backup) => shelf.fileOf(backup))]
  const queries = [`SELECT seq FROM sqlite_sequence WHERE name = 'jobs'`, 'SELECT max(id) FROM jobs']
  const ids = files.flatMap((file) => queries.map((sql) => Number(column(file, sql)?.[0])))
  return Math.max(0, ...ids.filter(Number.isSafeInteger))
}

export function markRestored(file: string, shelf: BackupShelf, backup: Backup, actor: string): void {
  const recovery: Recovery = { backupAt: backup.at }
  const change = notice('backupRestored', { name: backup.name })
  const [now, lastId] = [shelf.now(), lastJobId(shelf)]
  const nodes = presentNodes(shelf, backup, file)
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
      for (const node of nodes)
        run('INSERT OR REPLACE INTO nodes VALUES (?, ?)', node.id, JSON.stringify(node))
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
