import { createHash } from 'node:crypto'
import { createReadStream } from 'node:fs'
import { lstat, mkdir, mkdtemp, readdir, rename, rm } from 'node:fs/promises'
import { join } from 'node:path'
import { pipeline } from 'node:stream/promises'
import type { Client } from '../contract/api'
import type { DownloadRequest, Saved } from '../contract/bridge'
import { causeOf, Refusal } from '../model/notices'
import { lengthOf } from '../model/parcels'
import { localPath } from './paths'
import { PARCELS_AHEAD, type Watch } from './transfer'
import { Unpacking } from './unpacking'

async function receive(
  client: Client,
  transfer: number,
  folder: string,
  onBytes: (bytes: number) => void,
): Promise<void> {
  const unpacking = new Unpacking(folder)
  const ask = () => {
    const parcel = client.call('downloads.read', { transfer })
    // One that is never awaited, because an earlier one failed, is no news.
    parcel.catch(() => {})
    return parcel
  }
  const asked = Array.from({ length: PARCELS_AHEAD }, ask)
  try {
    for (let parcel; (parcel = await asked.shift()); asked.push(ask())) {
      await unpacking.add(parcel)
      onBytes(lengthOf(parcel.chunks))
    }
    unpacking.end()
  } finally {
    await unpacking.close()
  }
}

async function digestOf(file: string): Promise<string> {
  const hash = createHash('sha256')
  await pipeline(createReadStream(file), hash)
  return hash.digest('hex')
}

/** The renames that put `from` in the place of `to`, beside what is there. A folder is never replaced, nor a link entered. */
async function* movesOf(from: string, to: string, overwrite: boolean): AsyncGenerator<[string, string]> {
  for (const name of await readdir(from)) {
    const [source, target] = [join(from, name), join(to, name)]
    const [fresh, old] = await Promise.all([lstat(source), lstat(target).catch(() => undefined)])
    if (fresh.isDirectory() && old?.isDirectory()) yield* movesOf(source, target, overwrite)
    else if (!old || (overwrite && fresh.isFile() && old.isFile())) yield [source, target]
    else if (
      !fresh.isFile() ||
      !old.isFile() ||
      fresh.size !== old.size ||
      (await digestOf(source)) !== (await digestOf(target))
    )
      throw new Refusal('wouldReplace', { file: target })
  }
}

/** Saves all of it or nothing: files arrive in a folder of their own, and are moved once they are whole. */
export async function download(
  client: Client,
  request: DownloadRequest,
  { onProgress, signal }: Watch,
): Promise<Saved> {
  const { folder: given, overwrite = false, ...wanted } = request
  const folder = localPath(given)
  const { transfer, ...plan } = await client.call('downloads.open', wanted)
  let [arriving, saved, done] = ['', false, 0]
  try {
    await mkdir(folder, { recursive: true })
    arriving = await mkdtemp(join(folder, '.labyard-arriving-'))
    await receive(client, transfer, arriving, (bytes) => {
      if (signal?.aborted) throw new Refusal('declined', {})
      onProgress({ done: (done += bytes), total: plan.bytes })
    })
    const moves = []
    for await (const move of movesOf(arriving, folder, overwrite)) moves.push(move)
    for (const [from, to] of moves) await rename(from, to)
    saved = true
    return { ...plan, folder, bytes: done }
  } catch (error) {
    throw error instanceof Refusal
      ? error
      : new Refusal('cannotSave', { file: folder, detail: causeOf(error) })
  } finally {
    if (arriving) await rm(arriving, { recursive: true, force: true })
    await client.call('transfers.end', { transfer, saved }).catch(() => {})
  }
}
