import { rm } from 'node:fs/promises'
import { dirname } from 'node:path'
import type { Database } from 'better-sqlite3'
import { Refusal } from '../model/notices'
import { checkVerdict, readingAside, sizeOf, type Tools } from './reading'
import { roomIn } from './room'

/** A database, and what SQLite may keep beside it. */
export const SUFFIXES = ['', '-wal', '-shm', '-journal']

export const bytesOf = (file: string): number => sizeOf(file) + sizeOf(`${file}-wal`)

export async function removeDatabase(file: string): Promise<void> {
  for (const suffix of SUFFIXES) await rm(file + suffix, { force: true })
}

async function copyPages(source: Database, target: string, { Sqlite, fs }: Tools): Promise<string> {
  const pagesAtOnce = 2048
  // One reading transaction for all the steps. Without it, each write to the source would start the copy afresh.
  source.exec('BEGIN; SELECT count(*) FROM sqlite_schema')
  const descriptor = fs.openSync(target, 'wx', 0o600)
  await source.backup(target, {
    progress() {
      // A commit to the same disk would have to wait for whatever had piled up.
      fs.fdatasyncSync(descriptor)
      return pagesAtOnce
    },
  })
  source.close()
  const copy = new Sqlite(target)
  copy.pragma('journal_mode = DELETE')
  const isBlank = copy.pragma('user_version', { simple: true }) === 0
  const verdict = isBlank
    ? 'it holds no lab'
    : (copy.pragma('integrity_check(1)', { simple: true }) as string)
  copy.close()
  fs.fsyncSync(descriptor)
  return verdict
}

/** Makes `target` one private file with the source as it was at one moment, checked and on the disk. Or leaves nothing. */
export async function copyDatabase(
  source: string,
  target: string,
  { spareBytes, signal }: { spareBytes: number; signal: AbortSignal },
): Promise<void> {
  const folder = dirname(target)
  const [neededBytes, { freeBytes }] = [bytesOf(source) + spareBytes, roomIn(folder)]
  if (freeBytes < neededBytes) throw new Refusal('noRoomForBackup', { folder, neededBytes, freeBytes })
  try {
    checkVerdict(await readingAside(source, copyPages, target, signal))
  } catch (error) {
    await removeDatabase(target)
    throw error
  }
}
