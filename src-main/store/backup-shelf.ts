import { randomUUID } from 'node:crypto'
import { existsSync, readdirSync } from 'node:fs'
import { mkdir, rename, rm } from 'node:fs/promises'
import { join } from 'node:path'
import { BACKUP_KINDS, isOwnCopy, surplusOf, type Backup, type BackupKind } from '../model/backups'
import { causeOf, Refusal } from '../model/notices'
import { syncFolder } from './archive-file'
import { bytesOf, copyDatabase, removeDatabase } from './copying'
import { codeOf, isDamage } from './failures'
import { checkWhole } from './reading'
import { roomIn } from './room'

const MOST_BYTES = 10 * 1024 ** 3
const PARTIAL = 'partial-'
/** Like 2027-01-31T09-30-00.000Z-manual. Windows allows no colons. */
const FILE_NAME = new RegExp(
  String.raw`^((\d{4}-\d\d-\d\dT\d\d)-(\d\d)-(\d\d\.\d{3}Z)-(${BACKUP_KINDS.join('|')}))\.sqlite$`,
)

export const databaseIn = (dataFolder: string): string => join(dataFolder, 'labyard.sqlite')

export function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder)
  } catch (error) {
    if (['ENOENT', 'ENOTDIR'].includes(codeOf(error))) return []
    throw error
  }
}

/** The backups of a data folder, whose lock the caller holds. A file's name says all that is known of it. */
export class BackupShelf {
  readonly database: string
  readonly folder: string
  /** Apart from the backups, so that those may be a link to another disk and these can still be renamed. */
  readonly replacedFolder: string

  constructor(
    readonly dataFolder: string,
    readonly now: () => number,
    readonly signal: AbortSignal,
  ) {
    this.database = databaseIn(dataFolder)
    this.folder = join(dataFolder, 'backups')
    this.replacedFolder = join(dataFolder, 'replaced')
  }

  /** Newest first. */
  list(): Backup[] {
    const backups = [...namesIn(this.folder), ...namesIn(this.replacedFolder)].flatMap((file) => {
      const [, name, hour, minute, second, kind] = FILE_NAME.exec(file) ?? []
      const at = Date.parse(`${hour}:${minute}:${second}`)
      if (!name || Number.isNaN(at)) return []
      const backup = { name, kind: kind as BackupKind, at, bytes: 0 }
      return existsSync(this.fileOf(backup)) ? [{ ...backup, bytes: bytesOf(this.fileOf(backup)) }] : []
    })
    return backups.sort((a, b) => b.at - a.at)
  }

  /** Without a name, the newest. A name is only ever compared, so it cannot lead out of the folder. */
  find(name?: string): Backup {
    const backup = this.list().find((backup) =>
      name === undefined ? isOwnCopy(backup) : backup.name === name,
    )
    if (backup) return backup
    throw name === undefined
      ? new Refusal('noBackups', { folder: this.dataFolder })
      : new Refusal('unknownBackup', { name })
  }

  fileOf(backup: Backup): string {
    return join(isOwnCopy(backup) ? this.folder : this.replacedFolder, `${backup.name}.sqlite`)
  }

  /** One that is not there yet. */
  next(kind: BackupKind): Backup {
    for (let at = this.now(); ; at--) {
      const backup = {
        name: `${new Date(at).toISOString().replaceAll(':', '-')}-${kind}`,
        kind,
        at,
        bytes: 0,
      }
      if (!existsSync(this.fileOf(backup))) return backup
    }
  }

  /** A name for unfinished work, which `sweep` clears away after a crash. */
  partialIn(folder: string): string {
    return join(folder, PARTIAL + randomUUID())
  }

  async sweep(): Promise<void> {
    for (const folder of [this.dataFolder, this.folder])
      for (const name of namesIn(folder).filter((name) => new RegExp(`^${PARTIAL}[\\da-f-]{36}`).test(name)))
        // On Windows, the process that was copying may outlive its controller and hold the file.
        await rm(join(folder, name), { force: true }).catch(() => {})
  }

  /** Older ones are deleted only once the database has been found whole. Damage is thrown as SQLite's error. */
  async make(kind: BackupKind): Promise<Backup> {
    const backup = this.next(kind)
    try {
      await mkdir(this.folder, { recursive: true, mode: 0o700 })
      await this.copyAs(backup).catch(async (error: unknown) => {
        const isCramped = error instanceof Refusal && this.surplus().length > 0
        if (!isCramped) throw error
        await checkWhole(this.database, this.signal)
        await this.rotate()
        await this.copyAs(backup)
      })
      await this.rotate()
      return this.find(backup.name)
    } catch (error) {
      if (error instanceof Refusal) throw error
      // It may have been the copy that went wrong.
      if (isDamage(error)) await checkWhole(this.database, this.signal)
      throw new Refusal('backupFailed', { folder: this.folder, detail: causeOf(error) })
    }
  }

  /** Shelves the database that `fetch` brings from another machine. */
  async receive(fetch: (file: string) => Promise<void>): Promise<Backup> {
    const [backup, partial] = [this.next('automatic'), this.partialIn(this.folder)]
    await mkdir(this.folder, { recursive: true, mode: 0o700 })
    try {
      await fetch(partial)
      await checkWhole(partial, this.signal)
      await this.shelve(partial, backup)
    } finally {
      await removeDatabase(partial)
    }
    await this.rotate()
    return this.find(backup.name)
  }

  private async copyAs(backup: Backup): Promise<void> {
    const partial = this.partialIn(this.folder)
    const spareBytes = 2 * roomIn(this.folder).reserveBytes
    await copyDatabase(this.database, partial, { spareBytes, signal: this.signal })
    await this.shelve(partial, backup)
  }

  private async shelve(partial: string, backup: Backup): Promise<void> {
    await rename(partial, this.fileOf(backup))
    await syncFolder(this.folder)
    await syncFolder(this.dataFolder)
  }

  /** Backups take at most half of the room that there would be without them. */
  private surplus(): Backup[] {
    const backups = this.list()
    const room = backups.reduce((sum, { bytes }) => sum + bytes, roomIn(this.folder).freeBytes)
    return surplusOf(backups, this.now(), Math.min(MOST_BYTES, room / 2))
  }

  private async rotate(): Promise<void> {
    for (const backup of this.surplus()) await removeDatabase(this.fileOf(backup))
  }
}
