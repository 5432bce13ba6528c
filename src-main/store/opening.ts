import { existsSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { inWords } from '../contract/words'
import { Refusal } from '../model/notices'
import type { BackupShelf } from './backup-shelf'
import { bytesOf } from './copying'
import { damage } from './failures'
import { MIGRATIONS, versionOf } from './migrations'
import { checkVerdict, checkWhole, reading, verdictOn } from './reading'

/** A larger database would delay the start, and is checked by its next backup. */
const CHECKED_AT_START_BYTES = 32 * 1024 ** 2

const suspicionIn = (dataFolder: string): string => join(dataFolder, 'check-database')

/** Has every start check the whole database, until one finds it sound. */
export function noteDamage(dataFolder: string): void {
  try {
    writeFileSync(suspicionIn(dataFolder), '', { mode: 0o600 })
  } catch {
    // The damage will be found again.
  }
}

/** Throws unless the database may be opened for writing, and backs it up if that will migrate it. */
export async function checkBeforeOpening(shelf: BackupShelf, migrations = MIGRATIONS): Promise<void> {
  const { database: file, dataFolder } = shelf
  const isNewLab = shelf.list().length === 0
  if (isNewLab && bytesOf(file) === 0) return

  const version = reading(file, (database) => {
    const version = versionOf(database, migrations)
    if (version === 0 && !isNewLab) throw damage('it holds no lab')
    if (bytesOf(file) <= CHECKED_AT_START_BYTES) checkVerdict(verdictOn(database))
    return version
  })
  if (existsSync(suspicionIn(dataFolder))) {
    await checkWhole(file, shelf.signal)
    rmSync(suspicionIn(dataFolder))
  }
  if (version === 0 || version === migrations.length) return
  await shelf.make('migration').catch((error: unknown) => {
    throw error instanceof Refusal
      ? new Refusal('migrationNeedsBackup', { why: inWords(error.problem) })
      : error
  })
}
