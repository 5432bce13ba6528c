import { createReadStream } from 'node:fs'
import { open, stat, type FileHandle } from 'node:fs/promises'
import type { Writable } from 'node:stream'
import { pipeline } from 'node:stream/promises'
import { pack } from 'tar-stream'
import { resultOf, type Outcome } from '../../contract/api'
import { Refusal } from '../../model/notices'
import { PARCEL_BYTES } from '../../model/parcels'
import { canLoadDatabase, type Starter, type StationTasks } from '../../model/station'
import { AgentFiles } from '../agent/agent-files'
import { BulkChannel } from '../agent/bulk-channel'
import { BulkPool } from '../agent/bulk-pool'
import { lastLine } from '../agent/channel'
import type { Link } from '../agent/shell'
import type { Files } from './program'

const PROCESSORS: Partial<Record<string, string>> = { x86_64: 'x64', aarch64: 'arm64' }
/** As `stat -f` names them. SQLite's locks and syncs do not hold on these, or they are lost at a reboot. */
const UNSAFE_DISKS =
  /^(nfs|cifs|smb|fuse|lustre|gpfs|ceph|k?-?afs|fhgfs|beegfs|v9fs|ocfs|gfs|panfs|vboxsf|tmpfs|ramfs)/
const XZ_MAGIC = '\xFD7zXZ'

export interface Facts {
  /** As Node.js names it. */
  processor: string
  startsBy: Starter
  /** The node's own Node.js, if it has one. */
  runtime: string | undefined
}

async function* tarOf(files: Files, sizes: Record<string, number>): AsyncGenerator<Uint8Array> {
  const tar = pack()
  async function fill(): Promise<void> {
    for (const [name, file] of files) {
      const { size } = await stat(file)
      sizes[name] = size
      const entry = tar.entry({ name, size, mode: 0o600 }) as unknown as Writable
      await pipeline(createReadStream(file, { highWaterMark: PARCEL_BYTES }), entry)
    }
    tar.finalize()
  }
  fill().catch((error: Error) => tar.destroy(error))
  yield* tar as AsyncIterable<Uint8Array>
}

// eslint-disable-next-line @typescript-eslint/require-await -- a channel takes its input as it comes
async function* inParcels(bytes: Buffer): AsyncGenerator<Uint8Array> {
  for (let at = 0; at < bytes.length; at += PARCEL_BYTES) yield bytes.subarray(at, at + PARCEL_BYTES)
}

/** A station's folder on its node, as the admin's computer works on it. Closing it closes the link. */
export class Site {
  readonly files: AgentFiles
  private readonly pool: BulkPool

  constructor(
    readonly link: Link,
    readonly folder: string,
  ) {
    this.pool = new BulkPool(() => BulkChannel.open(link), 1)
    this.files = new AgentFiles(link, folder, '', '')
  }

  /** Refuses a machine that could not keep a controller there. */
  async inspect(name: string): Promise<Facts> {
    const { folder } = this
    if (!/^[\p{L}\p{N}_./+@-]+$/u.test(folder))
      throw new Refusal('stationFolderName', { folder: parentOf(folder) }, 'folder')
    const lines = (await this.pool.use((channel) => channel.text('inspect', folder))).split('\n')
    const fact = (key: string) => lines.find((line) => line.startsWith(`${key} `))?.slice(key.length + 1)
    const [machine = '', kind = '', missing] = ['processor', 'disk', 'missing'].map(fact)
    const [processor, startsBy] = [PROCESSORS[machine], fact('starter') as Starter | undefined]
    if (!processor) throw new Refusal('unknownProcessor', { name, processor: machine })
    if (missing) throw new Refusal('missingTools', { tools: [missing] })
    if (!startsBy) throw new Refusal('noStarter', { name })
    if (UNSAFE_DISKS.test(kind))
      throw new Refusal('notLocalDisk', { folder: parentOf(folder), kind }, 'folder')
    return { processor, startsBy, runtime: fact('runtime') }
  }

  /** What is wrong with that Node.js, if anything. */
  async faultOf(runtime: string): Promise<string | undefined> {
    const question = `process.version + ' ' + process.versions.napi`
    const output = await this.pool.use((channel) => channel.text('feed', '', runtime, '-p', question))
    const [, version, nodeApi] = /^v(\d+\.\d+\.\d+) (\w+)$/m.exec(output) ?? []
    if (!version) return lastLine(output) || 'it printed no version'
    return canLoadDatabase(nodeApi) ? undefined : `it is version ${version}`
  }

  /** Returns the path of its program. */
  async installRuntime(archive: Buffer, name: string): Promise<string> {
    const options = [
      ...[archive.toString('latin1', 0, XZ_MAGIC.length) === XZ_MAGIC ? '-J' : '-z', '--strip-components=1'],
      ...['include', 'share', 'node_modules'].map((unused) => `--exclude=${unused}`),
    ]
    const runtime = `${this.folder}/${name}/bin/node`
    const detail = (await this.unpack(name, inParcels(archive), options)) ?? (await this.faultOf(runtime))
    if (detail !== undefined) throw new Refusal('runtimeUnfit', { detail }, 'runtime')
    return runtime
  }

  /** Returns the size of each. */
  async send(files: Files, into: string): Promise<Record<string, number>> {
    const sizes = {}
    const detail = await this.unpack(into, tarOf(files, sizes), ['-m'])
    if (detail !== undefined) throw new Refusal('stationFailed', { detail })
    return sizes
  }

  /** Each path on the node becomes a new file here, which is on the disk by the end. */
  async fetch(files: { path: string; as: string }[], beforeEach?: () => void): Promise<void> {
    let file: FileHandle | undefined
    try {
      for await (const piece of this.files.read(files)) {
        if (piece instanceof Uint8Array) await file?.appendFile(piece)
        else {
          await file?.sync()
          await file?.close()
          beforeEach?.()
          file = await open(piece.path, 'ax', 0o600)
        }
      }
      await file?.sync()
    } finally {
      await file?.close()
    }
  }

  /** `program` is for a copy that is not the installed one yet. */
  async ask<Task extends keyof StationTasks>(
    task: Task,
    input?: Parameters<StationTasks[Task]>[0],
    program = ['sh', `${this.folder}/run`, 'station'],
  ): Promise<Awaited<ReturnType<StationTasks[Task]>>> {
    const output = await this.pool.use((channel) =>
      channel.text('feed', JSON.stringify(input ?? null), ...program, task),
    )
    const answer = output.split('\n').findLast((line) => /^\{("result"|"problem"|\}$)/.test(line))
    if (!answer)
      throw new Refusal('stationFailed', { detail: /^\w*Error\b.*/m.exec(output)?.[0] ?? lastLine(output) })
    return resultOf(JSON.parse(answer) as Outcome) as Awaited<ReturnType<StationTasks[Task]>>
  }

  isInstalled(): Promise<boolean> {
    return this.pool.use(
      async (channel) => (await channel.text('sees', `${this.folder}/run`), channel.status === 0),
    )
  }

  close(): void {
    this.pool.close()
    this.files.close()
    this.link.close()
  }

  /** Gives tar's complaint if it fails. */
  private unpack(
    into: string,
    content: AsyncIterable<Uint8Array>,
    options: string[],
  ): Promise<string | undefined> {
    return this.pool.use(async (channel) => {
      const output = await channel.feed('unpack', [`${this.folder}/${into}`, ...options], content)
      return channel.status === 0 ? undefined : (output.trim().split('\n')[0] ?? '')
    })
  }
}

const parentOf = (folder: string): string => folder.slice(0, folder.lastIndexOf('/')) || '/'
