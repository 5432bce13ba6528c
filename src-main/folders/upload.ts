import { createReadStream } from 'node:fs'
import { readFile, stat } from 'node:fs/promises'
import { join } from 'node:path'
import type { Client } from '../contract/api'
import type { Submission } from '../contract/submission'
import { Refusal } from '../model/notices'
import { lengthOf, PARCEL_BYTES, parcelsOf, type Entry, type Piece } from '../model/parcels'
import { unreadable, type Survey } from './survey'
import { PARCELS_AHEAD, type Watch } from './transfer'

const SMALL_FILES_AT_ONCE = 16
const SHELL_SCRIPT = /\.(sh|bash|sbatch|slurm)$/i
const BYTE_ORDER_MARK = '\xEF\xBB\xBF'

/** A script saved on Windows gets Linux's line ends and may be run. One with a binary payload is left as it is. */
function withScriptMended(entry: Entry, bytes: Buffer): Piece[] {
  const hasShebang = bytes.toString('latin1', 0, 5).replace(BYTE_ORDER_MARK, '').startsWith('#!')
  if (!hasShebang && !SHELL_SCRIPT.test(entry.path)) return [{ ...entry, size: bytes.length }, bytes]
  const text = bytes.toString('latin1').replace(new RegExp(`^${BYTE_ORDER_MARK}`), '')
  const mended = text.includes('\0')
    ? bytes
    : Buffer.from(/^[^\n]*\r\n/.test(text) ? text.replaceAll('\r\n', '\n') : text, 'latin1')
  return [{ ...entry, size: mended.length, executable: true }, mended]
}

async function* largeFile(file: string, entry: Entry): AsyncGenerator<Piece> {
  const before = await stat(file)
  let read = 0
  yield { ...entry, size: before.size }
  for await (const chunk of createReadStream(file, {
    highWaterMark: PARCEL_BYTES,
  }) as AsyncIterable<Buffer>) {
    if ((read += chunk.length) > before.size) break
    yield chunk
  }
  if (read !== before.size || (await stat(file)).mtimeMs !== before.mtimeMs)
    throw new Refusal('changedMeanwhile', { file }, 'folder')
}

async function* piecesOf({ folder, entries }: Survey): AsyncGenerator<Piece> {
  for (let at = 0; at < entries.length; at += SMALL_FILES_AT_ONCE) {
    const batch = entries.slice(at, at + SMALL_FILES_AT_ONCE).map(async (entry) => {
      const file = join(folder, entry.path)
      if (entry.kind !== 'file') return { file, pieces: [entry] }
      if (entry.size > PARCEL_BYTES) return { file, pieces: largeFile(file, entry) }
      return { file, pieces: withScriptMended(entry, await readFile(file).catch(unreadable(file))) }
    })
    for (const { file, pieces } of await Promise.all(batch)) {
      try {
        yield* pieces
      } catch (error) {
        unreadable(file)(error)
      }
    }
  }
}

/** Copies the folder to the controller, as it is now. */
export async function upload(
  client: Client,
  surveyed: Survey,
  { onProgress, signal }: Watch,
): Promise<Required<Submission>['upload']> {
  const { transfer } = await client.call('uploads.open', {})
  const sent: Promise<unknown>[] = []
  let done = 0
  try {
    for await (const parcel of parcelsOf(piecesOf(surveyed))) {
      if (signal?.aborted) throw new Refusal('declined', {})
      const sending = client.call('uploads.write', { transfer, ...parcel })
      // One that is never awaited, because an earlier one failed, is no news.
      sending.then(
        () =>
          onProgress({
            done: (done += lengthOf(parcel.chunks)),
            total: surveyed.bytes,
          }),
        () => {},
      )
      if (sent.push(sending) >= PARCELS_AHEAD) await sent.shift()
    }
    await Promise.all(sent)
    return { id: (await client.call('uploads.finish', { transfer })).id, folder: surveyed.folder }
  } catch (error) {
    await client.call('transfers.end', { transfer }).catch(() => {})
    throw error
  }
}
