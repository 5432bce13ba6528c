import { pipeline, Readable } from 'node:stream'
import split from 'split2'
import { extract } from 'tar-stream'
import { archiveFile } from '../../model/node'
import { Refusal } from '../../model/notices'
import { LATEST_MODIFIED, MAX_DOWNLOAD_FILES, type Piece } from '../../model/parcels'
import { LAUNCH_RECORD_DAYS } from '../../model/recovery'
import { DAY_MS } from '../../model/retention'
import type { ArchiveContent, FoundFile, Launch, NodeFiles } from '../executor'
import { BulkChannel } from './bulk-channel'
import { BulkPool } from './bulk-pool'
import { lastLine } from './channel'
import { parseLaunch } from './launch-record'
import type { Link } from './shell'

/** Well under what Linux passes to one program. */
const BATCH_CHARACTERS = 30_000
/** For so long an archive is taken to be there still, which spares a sweep a question for each task. */
const HELD_MS = 30_000
/** With the two for requests and logs, these come to OpenSSH's usual ten on a connection. */
const CHANNELS = { sending: 3, reading: 3, asking: 2 }
const LINES = { maxLength: 65_536, skipOverflow: true }
const NOT_FOUND = 3
const MODE = { type: 0o170000, folder: 0o040000, file: 0o100000 }

function* batchesOf<T>(items: T[], pathOf: (item: T) => string = String): Generator<T[]> {
  let [batch, length]: [T[], number] = [[], 0]
  for (const item of items) {
    batch.push(item)
    if ((length += pathOf(item).length) < BATCH_CHARACTERS) continue
    yield batch
    ;[batch, length] = [[], 0]
  }
  if (batch.length > 0) yield batch
}

const failure = (output: string): Refusal => new Refusal('cannotReadFiles', { detail: lastLine(output) })

/** Adds to `found` the records that resources/node/transfer.sh prints, and returns whatever else it printed. */
async function readRecords(chunks: AsyncIterable<Buffer>, found: FoundFile[]): Promise<string> {
  const decoder = new TextDecoder()
  let [rest, complaints] = ['', '']
  for await (const chunk of chunks) {
    const records = (rest + decoder.decode(chunk, { stream: true })).split('//\n')
    rest = (records.pop() ?? '').slice(-100_000)
    for (const record of records) {
      const [, link, mode = '', size, modified, path] =
        /^(@?)([0-9a-f]+) (\d+) (-?\d+) (\/.*)$/s.exec(record) ?? []
      const type = parseInt(mode, 16) & MODE.type
      if (path === undefined) complaints = record.split('\n')[0] ?? ''
      else if (type === MODE.file || type === MODE.folder)
        found.push({
          path,
          isFolder: type === MODE.folder,
          isLink: link === '@',
          size: Number(size),
          modified: Number(modified),
        })
    }
    if (found.length > MAX_DOWNLOAD_FILES) throw new Refusal('tooManyFiles', { most: MAX_DOWNLOAD_FILES })
  }
  return rest.trim() || complaints
}

/** tar keeps the order that it was given, so the names in its archive are never used as paths. */
async function* piecesFrom(
  channel: BulkChannel,
  files: { path: string; as: string }[],
): AsyncGenerator<Piece> {
  const tar = extract()
  const source = Readable.from(
    channel.stream(
      'send',
      files.map(({ path }) => `.${path}`),
    ),
  )
  channel.expect(0)
  source.on('error', (error) => tar.destroy(error)).pipe(tar as unknown as NodeJS.WritableStream)
  const named = new Map<string, string>()
  let arrived = 0
  try {
    for await (const entry of tar) {
      const { name, type, size, mode, mtime, linkname } = entry.header
      channel.expect(size)
      const [path, target] = [files[arrived++]?.as, named.get(linkname)]
      if (path === undefined || (type !== 'file' && (type !== 'link' || target === undefined)))
        throw failure(name)
      const facts = {
        path,
        modified: Math.max(0, Math.min(LATEST_MODIFIED, mtime.getTime() / 1000)),
        executable: (mode & 0o100) > 0,
      }
      if (type === 'file') named.set(name, path)
      yield type === 'file' ? { ...facts, kind: 'file', size } : { ...facts, kind: 'copy', size: 0, target }
      yield* entry as AsyncIterable<Uint8Array>
    }
  } catch (error) {
    throw error instanceof Refusal ? error : new Refusal('filesCutShort', {})
  }
  if (channel.status === 0 && arrived === files.length) return
  // A running task's file may grow meanwhile. What is saved is then its start.
  const complaints = (await channel.text('complaint'))
    .split('\n')
    .filter((line) => /\S/.test(line) && !/changed as we read|Exiting with/.test(line))
  if (complaints.length > 0 || arrived < files.length) throw failure(complaints[0] ?? '')
}

interface Delivery {
  done: Promise<void>
  watchers: Set<(fraction: number) => boolean>
  at?: number
}

/** Files on one node, by way of the agent. */
export class AgentFiles implements NodeFiles {
  /** Apart, so that a slow download never holds up a launch. */
  private readonly pools: Record<keyof typeof CHANNELS, BulkPool>
  private readonly deliveries = new Map<string, Delivery>()

  constructor(
    link: Link,
    private readonly root: string,
    private readonly bootId: string,
    generationFile: string,
  ) {
    async function open(): Promise<BulkChannel> {
      const channel = await BulkChannel.open(link)
      await channel.text('serve_for', generationFile)
      return channel
    }
    this.pools = {
      sending: new BulkPool(open, CHANNELS.sending),
      reading: new BulkPool(open, CHANNELS.reading),
      asking: new BulkPool(open, CHANNELS.asking),
    }
  }

  async supply(archive: ArchiveContent, watcher: (fraction: number) => boolean): Promise<void> {
    for (const [id, { at = Infinity }] of this.deliveries)
      if (Date.now() - at > HELD_MS) this.deliveries.delete(id)
    const watchers = new Set([watcher])
    const delivery = this.deliveries.get(archive.id) ?? { watchers, done: this.deliver(archive, watchers) }
    this.deliveries.set(archive.id, delivery)
    delivery.watchers.add(watcher)
    try {
      await delivery.done
      delivery.at ??= Date.now()
    } catch (error) {
      if (this.deliveries.get(archive.id) === delivery) this.deliveries.delete(archive.id)
      throw error
    } finally {
      delivery.watchers.delete(watcher)
    }
  }

  async prune(days: number): Promise<void> {
    await this.each('prune', [`${this.root}/archives`], days)
    await this.each('prune', [`${this.root}/launched`], LAUNCH_RECORD_DAYS)
  }

  async *launches(since: number): AsyncGenerator<Launch> {
    const channel = await this.pools.reading.take()
    try {
      const bytes = channel.stream('launched', [`${this.root}/launched`, Math.floor(since / DAY_MS)])
      const lines = pipeline(bytes, split(LINES), () => {})
      for await (const line of lines as AsyncIterable<string>) {
        const launch = parseLaunch(line)
        if (!launch) continue
        channel.expect(0)
        yield launch
      }
      if (channel.status !== 0) throw failure('the record of launches')
    } finally {
      this.pools.reading.give(channel)
    }
  }

  async absent(folders: string[]): Promise<string[]> {
    return (await this.each('absent', folders)).split('\0').slice(0, -1)
  }

  list(places: { folder: string; pattern: string }[]): Promise<FoundFile[]> {
    return this.pools.asking.use(async (channel) => {
      const found: FoundFile[] = []
      for (const batch of batchesOf(places, ({ folder, pattern }) => folder + pattern)) {
        const fields = batch.flatMap(({ folder, pattern }) => [folder, pattern])
        const complaint = await readRecords(channel.stream('list', fields), found)
        if (channel.status !== 0) throw failure(complaint)
      }
      return found
    })
  }

  browse(folder: string): Promise<FoundFile[] | null> {
    return this.pools.asking.use(async (channel) => {
      const found: FoundFile[] = []
      await readRecords(channel.stream('browse', [folder]), found)
      return channel.status === NOT_FOUND ? null : found
    })
  }

  async *read(files: { path: string; as: string }[]): AsyncGenerator<Piece> {
    const channel = await this.pools.reading.take()
    try {
      for (const batch of batchesOf(files, ({ path }) => path)) yield* piecesFrom(channel, batch)
    } finally {
      this.pools.reading.give(channel)
    }
  }

  async delete(paths: string[]): Promise<void> {
    await this.each('delete', paths)
  }

  close(): void {
    for (const pool of Object.values(this.pools)) pool.close()
  }

  private each(name: string, paths: string[], ...more: number[]): Promise<string> {
    return this.pools.asking.use(async (channel) => {
      let output = ''
      for (const batch of batchesOf(paths)) {
        output += await channel.text(name, ...batch, ...more)
        if (channel.status !== 0) throw failure(output)
      }
      return output
    })
  }

  private deliver(archive: ArchiveContent, watchers: Delivery['watchers']): Promise<void> {
    const file = archiveFile(this.root, archive.id)
    async function* watched(): AsyncGenerator<Uint8Array> {
      let sent = 0
      for await (const chunk of archive.read()) {
        const fraction = (sent += chunk.length) / archive.size
        if (![...watchers].map((watcher) => watcher(fraction)).includes(true))
          throw new Refusal('declined', {})
        yield chunk
      }
    }
    return this.pools.sending.use(async (channel) => {
      await channel.text('holds', file, this.bootId)
      if (channel.status === 0) return
      const complaint = await channel.feed('receive', [file, this.bootId, archive.size], watched())
      if (channel.status !== 0)
        throw new Refusal('launchRefused', { detail: lastLine(complaint) || 'its files arrived damaged' })
    })
  }
}
