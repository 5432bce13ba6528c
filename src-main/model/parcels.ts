// How files travel: between a client and the controller, and into the archives that nodes unpack.
import { Refusal } from './notices'

export interface Entry {
  /** Relative, with `/` between its parts. */
  path: string
  /** A `copy` has the bytes of the earlier file at `target`. A `link` is a symbolic one. */
  kind: 'file' | 'folder' | 'link' | 'copy'
  /** Zero for all but a file. */
  size: number
  /** In whole seconds. */
  modified: number
  executable?: boolean
  target?: string
}

/** An entry, or some of the bytes of the last one. */
export type Piece = Entry | Uint8Array

/** Many pieces in one message. The chunks fill the files in turn, and may run on into later parcels. */
export interface Parcel {
  entries: Entry[]
  /** Never joined, because fresh memory costs Electron more than all else in a transfer. */
  chunks: Uint8Array[]
}

export interface Amount {
  files: number
  bytes: number
}

export const PARCEL_BYTES = 1024 ** 2
export const PARCEL_ENTRIES = 1000
export const MAX_UPLOAD: Amount = { files: 200_000, bytes: 100 * 1024 ** 3 }
export const MAX_DOWNLOAD_FILES = 1_000_000
/** The last second that every tar can hold. */
export const LATEST_MODIFIED = 2 ** 31 - 1
const MAX_DEPTH = 100

export function checkUploadSize({ files, bytes }: Amount): void {
  if (files > MAX_UPLOAD.files || bytes > MAX_UPLOAD.bytes)
    throw new Refusal('uploadTooLarge', MAX_UPLOAD, 'folder')
}

export const lengthOf = (chunks: Uint8Array[]): number => chunks.reduce((sum, { length }) => sum + length, 0)

export const staysInside = (path: string): boolean =>
  !path.includes('\0') && path.split('/').every((part) => part !== '' && part !== '.' && part !== '..')

export async function* parcelsOf(pieces: AsyncIterable<Piece>): AsyncGenerator<Parcel, void> {
  let parcel: Parcel = { entries: [], chunks: [] }
  let length = 0
  for await (const piece of pieces) {
    if (piece instanceof Uint8Array) {
      parcel.chunks.push(piece)
      length += piece.length
    } else parcel.entries.push(piece)
    if (length < PARCEL_BYTES && parcel.entries.length < PARCEL_ENTRIES) continue
    yield parcel
    parcel = { entries: [], chunks: [] }
    length = 0
  }
  if (parcel.entries.length + length > 0) yield parcel
}

/** Takes parcels apart again, and lets nothing through that could be written outside its folder. */
export class Unpacker {
  private readonly kinds = new Map<string, Entry['kind'] | 'implied'>()
  private owed = 0;

  *open({ entries, chunks }: Parcel): Generator<Piece, void> {
    let next = 0
    for (let rest of [...chunks, new Uint8Array()]) {
      do {
        for (let entry; this.owed === 0 && (entry = entries[next]); next++) yield this.checked(entry)
        if (rest.length === 0) break
        if (this.owed === 0) throw new Refusal('filesCutShort', {})
        const part = rest.subarray(0, this.owed)
        rest = rest.subarray(part.length)
        this.owed -= part.length
        yield part
      } while (rest.length > 0)
    }
    if (next < entries.length) throw new Refusal('filesCutShort', {})
  }

  end(): void {
    if (this.owed > 0) throw new Refusal('filesCutShort', {})
  }

  private checked(entry: Entry): Entry {
    const { path, kind, size, target = '' } = entry
    const refuse = () => new Refusal('unsafePath', { path })
    const earlier = this.kinds.get(path)
    if (!staysInside(path) || path.split('/').length > MAX_DEPTH) throw refuse()
    if (earlier && (earlier !== 'implied' || kind !== 'folder')) throw refuse()
    if (kind === 'copy' ? this.kinds.get(target) !== 'file' : kind === 'link' && !/^[^\0]+$/.test(target))
      throw refuse()
    // Nothing may lie under a link, which could lead anywhere.
    for (let end = path.lastIndexOf('/'); end > 0; end = path.lastIndexOf('/', end - 1)) {
      const above = this.kinds.get(path.slice(0, end))
      if (above === 'folder' || above === 'implied') break
      if (above) throw refuse()
      this.kinds.set(path.slice(0, end), 'implied')
    }
    this.kinds.set(path, kind)
    this.owed = kind === 'file' ? size : 0
    return { ...entry, size: this.owed }
  }
}
