import { hash, randomUUID } from 'node:crypto'
import { existsSync, mkdirSync, renameSync, rmSync, statSync } from 'node:fs'
import { rm } from 'node:fs/promises'
import { join } from 'node:path'
import type { Archive } from '../model/job'
import { causeOf, Refusal } from '../model/notices'
import { checkUploadSize, type Amount, type Entry, type Piece } from '../model/parcels'
import { readArchive, syncFolder, writeArchive } from './archive-file'
import { namesIn } from './backup-shelf'
import type { Connection } from './connection'

const STAMP_BYTES = 6
const ROOM_CHECK_BYTES = 1024 ** 2
/** An entry takes a tar header, and up to as much again in padding. */
const ENTRY_BYTES = 1024
/** What even an empty one takes of a disk. */
const ARCHIVE_BYTES = 4096

/** A member whose snapshot is counted as it arrives. */
export interface Uploader {
  id: string
  /** Throws if they have no room for so much more. */
  take(bytes: number): void
  /** It has been stored, or given up. */
  end(): void
}

type Stamped = Pick<Entry, 'path' | 'size' | 'modified'> & { isLink: boolean }

/** A link is known by its name alone, since a listing gives the size of what it leads to. */
const stampOf = ({ path, size, modified, isLink }: Stamped): Buffer =>
  hash('sha256', JSON.stringify(isLink ? path : [path, size, modified]), 'buffer').subarray(0, STAMP_BYTES)

/** The ids of the snapshots whose files are there, whatever a database says. */
export const archivesIn = (dataFolder: string): Set<string> =>
  new Set(
    namesIn(join(dataFolder, 'archives')).flatMap((name) => /^([\da-f]{32})\.tar$/.exec(name)?.[1] ?? []),
  )

/** Snapshots of attached folders and the inputs of stages: a tar file and a row for each. */
export class Archives {
  private readonly arriving: string

  constructor(
    private readonly connection: Connection,
    private readonly folder: string,
    private readonly key: () => Buffer,
  ) {
    this.arriving = join(folder, 'arriving')
    if (connection.isOnDisk) rmSync(this.arriving, { recursive: true, force: true })
  }

  /** The pieces must have been through an `Unpacker`, or be the controller's own. */
  async add(pieces: AsyncIterable<Piece>, now: () => number, uploader?: Uploader): Promise<Archive> {
    const amount: Amount = { files: 0, bytes: 0 }
    const stamps: Buffer[] = []
    const { connection } = this
    async function* counted(): AsyncGenerator<Piece> {
      let unchecked = Infinity
      for await (const piece of pieces) {
        unchecked += piece instanceof Uint8Array ? piece.length : ENTRY_BYTES
        if (unchecked >= ROOM_CHECK_BYTES) {
          connection.checkRoom()
          unchecked = 0
        }
        if (!(piece instanceof Uint8Array)) {
          stamps.push(stampOf({ ...piece, isLink: piece.kind === 'link' }))
          amount.files += Number(piece.kind !== 'folder')
          amount.bytes += piece.size
          checkUploadSize({ ...amount, files: Math.max(amount.files, stamps.length - amount.files) })
          uploader?.take(ENTRY_BYTES + piece.size)
        }
        yield piece
      }
    }

    const partial = join(this.arriving, randomUUID())
    try {
      uploader?.take(ARCHIVE_BYTES)
      mkdirSync(this.arriving, { recursive: true, mode: 0o700 })
      const id = await writeArchive(partial, counted(), this.key())
      if (!existsSync(this.fileOf(id))) renameSync(partial, this.fileOf(id))
      await syncFolder(this.folder)
      const row = [id, amount.files, amount.bytes, now(), Buffer.concat(stamps), uploader?.id ?? null]
      this.connection.write(
        'INSERT OR REPLACE INTO archives (id, files, bytes, usedAt, stamps, uploader) VALUES (?, ?, ?, ?, ?, ?)',
        row,
      )
      return { id, ...amount }
    } catch (error) {
      if (error instanceof Refusal) throw error
      connection.checkRoom()
      throw new Refusal('cannotSave', { file: this.folder, detail: causeOf(error) })
    } finally {
      uploader?.end()
      await rm(partial, { force: true })
    }
  }

  find(id: string): Archive | undefined {
    const sql = 'SELECT id, files, bytes FROM archives WHERE id = ? AND usedAt IS NOT NULL'
    return existsSync(this.fileOf(id)) ? this.connection.all<Archive>(sql, id)[0] : undefined
  }

  /** The tar file, if it is still there. */
  contentOf(id: string): { id: string; size: number; read(): AsyncIterable<Uint8Array> } | undefined {
    const file = this.fileOf(id)
    const size = statSync(file, { throwIfNoEntry: false })?.size
    return size === undefined ? undefined : { id, size, read: () => readArchive(file) }
  }

  /** Tells the files that came with the archive from those that a task made or changed. */
  recogniser(id: string): (file: Stamped) => boolean {
    const [row] = this.connection.all<{ stamps: Buffer }>('SELECT stamps FROM archives WHERE id = ?', id)
    const stamps = new Set<number>()
    for (let offset = 0; row && offset < row.stamps.length; offset += STAMP_BYTES)
      stamps.add(row.stamps.readUIntBE(offset, STAMP_BYTES))
    return (file) => stamps.has(stampOf(file).readUIntBE(0, STAMP_BYTES))
  }

  /** The room that each of a member's snapshots takes, from the one that was used longest ago. */
  uploadedBy(uploader: string): { id: string; bytes: number }[] {
    const bytes = `${ARCHIVE_BYTES} + bytes + length(stamps) / ${STAMP_BYTES} * ${ENTRY_BYTES}`
    const sql = `SELECT id, ${bytes} AS bytes FROM archives WHERE uploader = ? AND usedAt IS NOT NULL ORDER BY usedAt`
    return this.connection.all(sql, uploader)
  }

  /** Its row is left to `prune`. */
  discard(id: string): void {
    rmSync(this.fileOf(id), { force: true })
    this.connection.write('UPDATE archives SET usedAt = NULL WHERE id = ?', id)
  }

  noteUse(id: string, now: number): void {
    this.connection.write('UPDATE archives SET usedAt = ? WHERE id = ? AND usedAt IS NOT NULL', now, id)
  }

  /** Deletes the files that were last used `before`. A row stays while working folders need it to tell outputs apart. */
  prune(before: number, inFolders: () => Set<string>): void {
    const old = this.connection.all<{ id: string }>('SELECT id FROM archives WHERE usedAt < ?', before)
    if (old.length === 0) return
    for (const { id } of old) this.discard(id)
    const sql = 'DELETE FROM archives WHERE usedAt IS NULL AND id NOT IN (SELECT value FROM json_each(?))'
    this.connection.write(sql, JSON.stringify([...inFolders()].filter(Boolean)))
  }

  private fileOf(id: string): string {
    return join(this.folder, `${id}.tar`)
  }
}
