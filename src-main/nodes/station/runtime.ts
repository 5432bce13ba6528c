// The official build of Node.js, for a node that has none which is new enough.
import { hash } from 'node:crypto'
import { mkdir, readFile, rm, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { messageOf, Refusal } from '../../model/notices'

const RELEASE = 'latest-v24.x'
const DEADLINE_MS = 20 * 60_000

async function download(file: string, signal: AbortSignal): Promise<Buffer> {
  const mirror = process.env.LABYARD_NODE_MIRROR?.replace(/\/+$/, '') || 'https://nodejs.org/dist'
  const url = `${mirror}/${RELEASE}/${file}`
  try {
    const response = await fetch(url, { signal: AbortSignal.any([signal, AbortSignal.timeout(DEADLINE_MS)]) })
    if (!response.ok) throw new Error(`status ${response.status}`)
    return Buffer.from(await response.arrayBuffer())
  } catch (error) {
    signal.throwIfAborted()
    const detail = messageOf((error as Error).cause ?? error)
    throw new Refusal('runtimeNotFetched', { url, detail }, 'runtime')
  }
}

/** The last download is kept in `cache`, since a move may take several tries. */
export async function officialRuntime(
  processor: string,
  cache: string,
  signal: AbortSignal,
): Promise<Buffer> {
  const sums = (await download('SHASUMS256.txt', signal)).toString()
  const [, checksum, file] =
    new RegExp(`^([\\da-f]{64}) +(node-v[\\d.]+-linux-${processor}\\.tar\\.gz)$`, 'm').exec(sums) ?? []
  if (!file) throw new Refusal('runtimeUnfit', { detail: `no build for ${processor} is listed` }, 'runtime')
  const kept = await readFile(join(cache, file)).catch(() => undefined)
  if (kept && hash('sha256', kept) === checksum) return kept

  const archive = await download(file, signal)
  if (hash('sha256', archive) !== checksum) throw new Refusal('runtimeChecksum', { file }, 'runtime')
  await rm(cache, { recursive: true, force: true })
  await mkdir(cache)
  await writeFile(join(cache, file), archive)
  return archive
}
