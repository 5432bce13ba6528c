import Sqlite, { SqliteError } from 'better-sqlite3'
import { join } from 'node:path'
import { Refusal } from '../model/notices'

/**
 * Claims a data folder and returns the function that lets it go. SQLite's lock works on every platform,
 * and the system drops it when the process dies, so a crash leaves nothing stale.
 */
export function lockDataFolder(folder: string): () => void {
  const lock = new Sqlite(join(folder, 'controller.lock'), { timeout: 300 })
  try {
    lock.exec('BEGIN IMMEDIATE')
  } catch (error) {
    lock.close()
    const taken = error instanceof SqliteError && error.code === 'SQLITE_BUSY'
    throw taken ? new Refusal('controllerRunning', { folder }) : error
  }
  return () => lock.close()
}
