import { createCipheriv, hash } from 'node:crypto'
import { once } from 'node:events'
import { open, type FileHandle } from 'node:fs/promises'
import type { Writable } from 'node:stream'
import { pack, type Pack } from 'tar-stream'
import { PARCEL_BYTES, type Entry, type Piece } from '../model/parcels'

/** Flushing as it goes keeps the disk busy meanwhile, and leaves little for the end. */
const FLUSH_BYTES = 128 * 1024 ** 2
const TYPES = { file: 'file', folder: 'directory', link: 'symlink', copy: 'link' } as const

const headerOf = ({ path, kind, size, modified, executable, target }: Entry) => ({
  ...{ name: path, type: TYPES[kind], size, linkname: target },
  mode: executable || kind === 'folder' ? 0o755 : 0o644,
  mtime: new Date(modified * 1000),
})

async function fill(tar: Pack, pieces: AsyncIterable<Piece>): Promise<void> {
  let file: Writable | undefined
  for await (const piece of pieces) {
    if (tar.destroying) return
    if (piece instanceof Uint8Array) {
      if (file && !file.write(piece)) await once(file, 'drain')
      continue
    }
    // Waiting for each to be taken keeps many small files from piling up in memory.
    if (file) await once(file.end(), 'close')
    const entry = tar.entry(headerOf(piece)).on('error', () => {})
    file = piece.kind === 'file' ? (entry as unknown as Writable) : undefined
  }
  file?.end()
  tar.finalize()
}

/** GMAC is ten times as fast as SHA-256. Its tag is hashed, so that no id gives away how to make two contents collide. */
function digestUnder(key: Buffer): { update(chunk: Uint8Array): void; id(): string } {
  const mac = createCipheriv('aes-256-gcm', key, Buffer.alloc(12))
  return {
    update: (chunk) => void mac.setAAD(chunk),
    id() {
      mac.final()
      return hash('sha256', Buffer.concat([key, mac.getAuthTag()])).slice(0, 32)
    },
  }
}

async function save(tar: AsyncIterable<Uint8Array>, file: FileHandle, key: Buffer): Promise<string> {
  const digest = digestUnder(key)
  let [chunks, gathered, unflushed]: [Uint8Array[], number, number] = [[], 0, 0]
  let [writing, flushing] = [Promise.resolve(), Promise.resolve()]
  const write = async (batch: Uint8Array[], length: number) => {
    // A full disk shows first as a short write, and only the next one says why.
    const { bytesWritten } = await file.writev(batch)
    if (bytesWritten < length) await file.writeFile(Buffer.concat(batch).subarray(bytesWritten))
    if ((unflushed += length) < FLUSH_BYTES) return
    await flushing
    unflushed = 0
    ;(flushing = file.datasync()).catch(() => {})
  }
  for await (const chunk of tar) {
    digest.update(chunk)
    chunks.push(chunk)
    if ((gathered += chunk.length) < PARCEL_BYTES) continue
    await writing
    ;(writing = write(chunks, gathered)).catch(() => {})
    ;[chunks, gathered] = [[], 0]
  }
  await writing
  await write(chunks, gathered)
  await flushing
  return digest.id()
}

/** Writes a tar file and returns its digest under a secret `key`. It is on the disk when this resolves. */
export async function writeArchive(path: string, pieces: AsyncIterable<Piece>, key: Buffer): Promise<string> {
  const file = await open(path, 'wx', 0o600)
  const tar = pack().on('error', () => {})
  try {
    fill(tar, pieces).catch((error: Error) => tar.destroy(error))
    const id = await save(tar as AsyncIterable<Uint8Array>, file, key)
    await file.sync()
    return id
  } finally {
    // Only an error wakes `fill`, if it is still waiting.
    tar.destroy(new Error('abandoned'))
    await file.close()
  }
}

/** Two buffers take turns, so a chunk is good only until the next is asked for. */
export async function* readArchive(path: string): AsyncGenerator<Uint8Array> {
  const file = await open(path)
  let [filling, other] = [Buffer.alloc(PARCEL_BYTES), Buffer.alloc(PARCEL_BYTES)]
  let reading = file.read(filling)
  try {
    for (let length; (length = (await reading).bytesRead) > 0;) {
      ;[filling, other] = [other, filling]
      ;(reading = file.read(filling)).catch(() => {})
      yield other.subarray(0, length)
    }
  } finally {
    await file.close()
  }
}

/** Makes a rename last through a power cut. Windows cannot open a folder. */
export async function syncFolder(path: string): Promise<void> {
  if (process.platform === 'win32') return
  const folder = await open(path)
  await folder.sync().finally(() => folder.close())
}
