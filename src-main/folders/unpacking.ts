// Writes parcels into a folder that is new and gets no links, so that no path in it can lead outside.
import { constants, copyFile, mkdir, open, type FileHandle } from 'node:fs/promises'
import { dirname, join, sep } from 'node:path'
import { ahead } from '../model/ahead'
import { known } from '../model/known'
import { Refusal } from '../model/notices'
import { lengthOf, Unpacker, type Entry, type Parcel } from '../model/parcels'

const FILES_AT_ONCE = 8

/** A file that is on its way, with the chunks that have come and are not yet written. */
interface Arriving {
  entry: Entry
  path: string
  chunks: Uint8Array[]
  owed: number
  handle?: FileHandle
}

function placeIn(folder: string, { path, kind }: Entry): string {
  // Windows reads these as a separator, and as a drive or a stream.
  if (kind === 'link' || (sep === '\\' && /[\\:]/.test(path))) throw new Refusal('unsafePath', { path })
  return join(folder, path)
}

async function writeAll(handle: FileHandle, chunks: Uint8Array[]): Promise<void> {
  const { bytesWritten } = await handle.writev(chunks)
  // Only the next write says why one fell short.
  if (bytesWritten < lengthOf(chunks)) await handle.writeFile(Buffer.concat(chunks).subarray(bytesWritten))
}

export class Unpacking {
  private readonly unpacker = new Unpacker()
  private readonly made = new Set<string>()
  private readonly unfinished = new Set<Arriving>()
  private writes: Promise<void>[] = []

  constructor(private readonly folder: string) {}

  /** One write for each file in it: a write for each chunk would cost more than the bytes do. */
  async add(parcel: Parcel): Promise<void> {
    const copies: Entry[] = []
    let [file] = this.unfinished
    for (const piece of this.unpacker.open(parcel)) {
      if (piece instanceof Uint8Array) {
        known(file).chunks.push(piece)
        continue
      }
      const path = placeIn(this.folder, piece)
      await this.makeFolder(piece.kind === 'folder' ? path : dirname(path))
      if (piece.kind === 'copy') copies.push(piece)
      if (piece.kind === 'file')
        this.unfinished.add((file = { entry: piece, path, chunks: [], owed: piece.size }))
    }

    this.writes = []
    const begin = (each: Arriving) => {
      const written = this.write(each)
      this.writes.push(written)
      return written
    }
    for (const [, written] of ahead([...this.unfinished], FILES_AT_ONCE, begin)) await written
    for (const { path, target = '' } of copies)
      await copyFile(join(this.folder, target), join(this.folder, path), constants.COPYFILE_EXCL)
  }

  /** Refuses a last file that is cut short. */
  end(): void {
    this.unpacker.end()
  }

  /** After this, nothing more happens in the folder. */
  async close(): Promise<void> {
    await Promise.allSettled(this.writes)
    for (const { handle } of this.unfinished) await handle?.close()
  }

  private async makeFolder(path: string): Promise<void> {
    if (!this.made.has(path)) await mkdir(path, { recursive: true })
    this.made.add(path)
  }

  private async write(file: Arriving): Promise<void> {
    const { executable, modified } = file.entry
    const chunks = file.chunks.splice(0)
    const handle = (file.handle ??= await open(file.path, 'wx', executable ? 0o777 : 0o666))
    await writeAll(handle, chunks)
    if ((file.owed -= lengthOf(chunks)) > 0) return
    await handle.utimes(modified, modified)
    this.unfinished.delete(file)
    await handle.close()
  }
}
