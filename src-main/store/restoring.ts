// A restore is decided by one rename, of a finished copy to `next-NAME`. Until then the live database is untouched.
// After it, `finishRestore` does the rest, again if need be, before anything opens the database.
import { existsSync } from 'node:fs'
import { mkdir, rename } from 'node:fs/promises'
import { basename, join } from 'node:path'
import type { Database } from 'better-sqlite3'
import type { Backup, RestorePlan } from '../model/backups'
import { causeOf, Refusal } from '../model/notices'
import { syncFolder } from './archive-file'
import { archivesIn } from './archives'
import { namesIn, type BackupShelf } from './backup-shelf'
import { copyDatabase, removeDatabase, SUFFIXES } from './copying'
import { isDamage } from './failures'
import { versionOf } from './migrations'
import { checkWhole, reading, readingAside } from './reading'
import { markRestored } from './restored'

const NEXT = 'next-'

export function uploadsWanted(backup: Database): string[] {
  const sql = `SELECT spec ->> '$.upload.id' AS id FROM jobs WHERE state IN ('waiting', 'running')`
  return (backup.prepare(sql).pluck().all() as (string | null)[]).filter((id) => id !== null)
}

function droppedFrom(live: Database, backup: string): RestorePlan['dropped'] {
  live.prepare('ATTACH ? AS backup').run(backup)
  const sql = `SELECT count(*) AS jobs, count(*) FILTER (WHERE state IN ('waiting', 'running')) AS unfinishedJobs,
      (SELECT count(*) FROM (SELECT id, at FROM main.audit EXCEPT SELECT id, at FROM backup.audit)) AS changes
    FROM main.jobs WHERE id NOT IN (SELECT id FROM backup.jobs)`
  return live.prepare(sql).get() as RestorePlan['dropped']
}

function failureOf(error: unknown, { name }: Backup): Refusal {
  if (error instanceof Refusal) return Refusal.of(error.problem)
  const detail = causeOf(error)
  return isDamage(error)
    ? new Refusal('backupDamaged', { name, detail })
    : new Refusal('restoreFailed', { detail })
}

export async function planRestore(
  shelf: BackupShelf,
  backup: Backup,
  migrations?: string[],
): Promise<RestorePlan> {
  const file = shelf.fileOf(backup)
  try {
    const wanted = reading(file, (database) => (versionOf(database, migrations), uploadsWanted(database)))
    const kept = archivesIn(shelf.dataFolder)
    return {
      backup,
      dropped: await readingAside(shelf.database, droppedFrom, file, shelf.signal).catch(() => null),
      jobsWithoutFiles: wanted.filter((id) => !kept.has(id)).length,
    }
  } catch (error) {
    throw failureOf(error, backup)
  }
}

export interface StagedRestore {
  /** Of the live database. */
  isDamaged: boolean
  /** Call once the live database is closed. */
  replace: () => Promise<void>
}

/** Does the slow part, while a controller may go on. */
export async function stageRestore(
  shelf: BackupShelf,
  backup: Backup,
  actor: string,
): Promise<StagedRestore> {
  const { dataFolder, signal } = shelf
  const staged = shelf.partialIn(dataFolder)
  const abandon = async (error: unknown): Promise<never> => {
    await removeDatabase(staged)
    throw failureOf(error, backup)
  }
  const [isDamaged] = await Promise.all([
    checkWhole(shelf.database, signal).then(() => false, isDamage),
    copyDatabase(shelf.fileOf(backup), staged, { spareBytes: 0, signal }),
  ]).catch(abandon)

  async function replace(): Promise<void> {
    markRestored(staged, shelf, backup, actor)
    await mkdir(shelf.replacedFolder, { recursive: true, mode: 0o700 })
    const kept = shelf.fileOf(shelf.next(isDamaged ? 'damaged' : 'replaced'))
    await rename(staged, join(dataFolder, NEXT + basename(kept)))
    await finishRestore(shelf)
  }
  return { isDamaged, replace: () => replace().catch(abandon) }
}

export async function finishRestore({ dataFolder, database, replacedFolder }: BackupShelf): Promise<void> {
  const next = namesIn(dataFolder).find((name) => name.startsWith(NEXT) && name.endsWith('.sqlite'))
  if (!next) return
  await syncFolder(dataFolder)
  const kept = join(replacedFolder, next.slice(NEXT.length))
  for (const suffix of SUFFIXES)
    if (existsSync(database + suffix)) await rename(database + suffix, kept + suffix)
  // The old log must be gone for good before the new file takes its name, or SQLite would apply it there.
  await syncFolder(replacedFolder)
  await syncFolder(dataFolder)
  await rename(join(dataFolder, next), database)
  await syncFolder(dataFolder)
}
