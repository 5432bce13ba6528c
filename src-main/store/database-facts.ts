import type { Database } from 'better-sqlite3'
import type { BackupShelf } from './backup-shelf'
import { bytesOf } from './copying'
import { codeOf } from './failures'
import { checkWhole, readingAside } from './reading'

/** Every column is a number, a random id or one of Labyard's own words. */
function factsIn(database: Database): object {
  const all = (sql: string) => database.prepare(sql).all()
  const tables = ['nodes', 'attempts', 'archives', 'templates', 'audit', 'points']
  return {
    sqlite: database.prepare('SELECT sqlite_version()').pluck().get(),
    version: database.pragma('user_version', { simple: true }),
    rows: all(`SELECT ${tables.map((table) => `(SELECT count(*) FROM ${table}) AS ${table}`).join()}`)[0],
    jobs: all('SELECT state, count(*) AS count FROM jobs GROUP BY state'),
    recentAttempts: all(`SELECT jobId, position, nodeId, confirmed, intent, sequel, startedAt, endedAt, cause,
      exitCode, peakMemoryMiB, cpuSeconds FROM attempts ORDER BY rowid DESC LIMIT 200`),
  }
}

/** For the diagnostics. Of an error only the code is given, since a message may quote what is in the file. */
export async function databaseFacts({ database, signal }: BackupShelf): Promise<object> {
  const failed = (error: unknown) => codeOf(error) || 'failed'
  const [check, facts] = await Promise.all([
    checkWhole(database, signal).then(() => 'ok', failed),
    readingAside(database, factsIn, null, signal).catch((error: unknown) => ({ unreadable: failed(error) })),
  ])
  return { bytes: bytesOf(database), check, ...facts }
}
