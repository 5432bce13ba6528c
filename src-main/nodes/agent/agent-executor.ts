import type { Card, GpuReading } from '../../model/gpu'
import { LOG_CHUNK_BYTES } from '../../model/job'
import { problemOf, Refusal } from '../../model/notices'
import {
  bareEnd,
  type Allowance,
  type AttemptEnd,
  type CondaEnvironment,
  type DriverAnswer,
  type DriverAsk,
  type Executor,
  type ExecutorEvents,
  type LaunchOrder,
  type LogSearch,
  type Reconciliation,
} from '../executor'
import type { WarningSignal } from '../../model/queues/config'
import type { AccountReading, Reading } from '../../model/reading'
import { AgentFiles } from './agent-files'
import { AgentChannel, lastLine } from './channel'
import { fence } from './fence'
import { Finder } from './finder'
import { install } from './installation'
import { Launcher } from './launcher'
import { readLog, searchLog } from './logs'
import { NodeClock } from './node-clock'
import { Probes } from './probes'
import { Reader } from './reader'
import { parseEnd } from './results'
import { scriptsVersion } from './scripts'
import type { Link } from './shell'

const FILE_CHANNEL_IDLE_MS = 60_000
const NOT_FOUND = 3

interface Site {
  root: string
  cards: Card[]
  holdsController?: boolean
}

/** Runs tasks through the shell agent, over SSH or on this computer. */
export class AgentExecutor implements Executor {
  readonly files: AgentFiles
  readonly holdsController: boolean
  private readonly finder: Finder
  private readonly probes: Probes
  private readonly reader: Reader
  private readonly clock: NodeClock
  private readonly launcher: Launcher
  private fileChannel: Promise<AgentChannel> | undefined
  private fileChannelTimer: NodeJS.Timeout | undefined

  private constructor(
    private readonly link: Link,
    private readonly channel: AgentChannel,
    readonly bootId: string,
    { root, cards, holdsController = true }: Site,
    private readonly generationFile: string,
    events: ExecutorEvents,
  ) {
    this.holdsController = holdsController
    this.clock = new NodeClock(bootId)
    this.launcher = new Launcher(channel, root)
    this.files = new AgentFiles(link, root, bootId, generationFile)
    this.probes = new Probes(channel)
    this.finder = new Finder(this.probes)
    this.reader = new Reader(channel, this.probes, this.clock, cards)
    channel.onEvent = (line) => {
      const end = this.noteEnd(line)
      if (end) events.onEnded(end)
      else if (line.startsWith('asked ')) events.onAsked(line.slice('asked '.length))
      else this.probes.onEvent(line)
    }
    channel.onBroken = (error) => {
      this.close()
      events.onDisconnected(problemOf(error))
    }
  }

  /** Closing the executor closes `link`. */
  static async attach(
    link: Link,
    channel: AgentChannel,
    site: Site,
    events: ExecutorEvents,
  ): Promise<AgentExecutor> {
    const { root } = site
    await install(channel, root)
    const generationFile = await fence(channel, root, events)
    const bootId = lastLine(await channel.text('attach', root, scriptsVersion()))
    return new AgentExecutor(link, channel, bootId, site, generationFile, events)
  }

  launch(order: LaunchOrder): Promise<void> {
    return this.launcher.launch(order)
  }

  async stop(attemptId: string, signal: WarningSignal, graceSeconds: number): Promise<void> {
    await this.channel.text('stop', attemptId, signal, Math.ceil(graceSeconds))
  }

  async withdraw(attemptId: string): Promise<void> {
    await this.channel.text('withdraw', attemptId)
  }

  async pause(attemptId: string, seconds: number): Promise<void> {
    await this.channel.text('pause', attemptId, seconds)
  }

  async resize(attemptId: string, { memoryMiB, virtualMiB = 0, cores }: Allowance): Promise<void> {
    await this.channel.text('resize', attemptId, memoryMiB, virtualMiB, cores.join())
  }

  has(path: string): Promise<boolean | undefined> {
    return this.finder.has(path)
  }

  environments(): Promise<CondaEnvironment[] | undefined> {
    return this.finder.environments()
  }

  async asks(folder: string): Promise<DriverAsk[]> {
    const fields = (await this.requestFile('asks', folder))?.toString().split('\0').slice(0, -1) ?? []
    const asks: DriverAsk[] = []
    for (let at = 0; at + 1 < fields.length;) {
      const [name = '', count] = [fields[at], Number(fields[at + 1])]
      if (!/^\d+:\d+$/.test(name) || !Number.isInteger(count) || count < 0) break
      asks.push({ path: `${folder}/${name}`, words: fields.slice(at + 2, (at += 2 + count)) })
    }
    return asks
  }

  async answer({ path }: DriverAsk, { status, isError, text, archive = '' }: DriverAnswer): Promise<void> {
    await this.requestFile(
      'answer',
      path,
      `${status} ${isError ? 'error' : 'out'} ${archive}\n${text.replaceAll('\0', '')}`,
    )
  }

  async reconcile(attemptIds: string[]): Promise<Reconciliation> {
    const report: Reconciliation = { ended: [], absent: [], running: [], paused: [] }
    for (const line of (await this.channel.text('reconcile', ...attemptIds)).split('\n')) {
      const [state, attemptId = ''] = line.split(' ')
      if (state === 'absent' || state === 'running' || state === 'paused') report[state].push(attemptId)
      // A result that cannot be read was damaged on the node's disk.
      if (state === 'ended') report.ended.push(this.noteEnd(line) ?? bareEnd(attemptId, 'vanished'))
    }
    return report
  }

  read(gpusAfterMs: number, otherAccounts?: AccountReading[]): Promise<Reading> {
    return this.reader.read(gpusAfterMs, otherAccounts)
  }

  readAccount(mostSeconds: number): Promise<AccountReading> {
    return this.reader.readAccount(mostSeconds)
  }

  noteEndElsewhere(attemptId: string): void {
    this.reader.gpus.noteEnd(attemptId)
  }

  readGpus(uuids: string[]): Promise<GpuReading> {
    return this.reader.gpus.settled(uuids)
  }

  readLog(attempt: { root: string; id: string }, from: number, length = LOG_CHUNK_BYTES) {
    return readLog(this.requestFile.bind(this), attempt, from, length)
  }

  searchLog(attempt: { root: string; id: string }, search: LogSearch) {
    return searchLog(this.requestFile.bind(this), attempt, search)
  }

  async listFolders(folder: string): Promise<{ path: string; folders: string[] }> {
    const body = await this.requestFile('folders', folder)
    if (!body) throw new Refusal('noSuchFolder', { folder }, 'path')
    const [path = folder, ...folders] = body.toString().split('\0').slice(0, -1)
    return { path, folders }
  }

  close(): void {
    this.channel.close()
    this.probes.close()
    this.files.close()
    this.closeFileChannel()
    this.link.close()
  }

  private noteEnd(line: string): AttemptEnd | undefined {
    const end = parseEnd(line, this.clock)
    if (end) this.reader.noteEnd(end)
    return end
  }

  private async requestFile(name: string, ...fields: (string | number)[]): Promise<Buffer | null> {
    clearTimeout(this.fileChannelTimer)
    this.fileChannelTimer = setTimeout(() => this.closeFileChannel(), FILE_CHANNEL_IDLE_MS).unref()
    const opening = (this.fileChannel ??= this.openFileChannel())
    const { status, body } = await opening
      .then((channel) => channel.request(name, ...fields))
      .catch((error: unknown) => {
        if (this.fileChannel === opening) this.closeFileChannel()
        throw error
      })
    if (status !== 0 && status !== NOT_FOUND) throw new Refusal('agentFailed', { detail: lastLine(body) })
    return status === 0 ? body : null
  }

  private async openFileChannel(): Promise<AgentChannel> {
    const channel = await AgentChannel.open(this.link)
    // If this fails, so does the request that follows.
    channel.request('serve_for', this.generationFile).catch(() => {})
    return channel
  }

  private closeFileChannel(): void {
    this.fileChannel?.then((channel) => channel.close()).catch(() => {})
    this.fileChannel = undefined
  }
}
