import type { Duplex } from 'node:stream'
import { TOPICS, type LabEvent, type Transport } from '../../contract/api'
import type { Session } from '../../controller/controller'
import { titleOf } from '../../model/login'
import { NEEDS_THE_ADMIN } from '../../model/node-notices'
import { notice, problemOf, Refusal, type Notice } from '../../model/notices'
import { launcherOf } from '../../model/station'
import { borrowed, withOverflow, type Link } from '../../nodes/agent/shell'
import type { Connection } from '../../nodes/ssh/handshake'
import type { SshClient } from '../../nodes/ssh/ssh-client'
import { streamOver } from '../../nodes/ssh/streams'
import { Site } from '../../nodes/station/site'
import { enterGate } from '../gateway'
import { transportOver } from '../stream-rpc'
import type { Remote } from './remotes'

const RETRY_MS = { first: 500, longest: 10_000 }
const GATE_MS = 30_000
/** A member has no password for the controller's account, so any refusal is of their key. */
const KEY_REFUSALS = ['loginRefused', 'passwordNeeded']

export const asMembers = (why: Notice): Notice =>
  KEY_REFUSALS.includes(why.code) ? notice('unknownKey', {}) : why

/** A controller on another machine. Each session is one channel of one SSH connection, made again whenever it breaks. */
export class RemoteLab {
  problem: Notice | null = notice('connecting', {})
  private link: Promise<Link> | undefined
  private starting: Promise<void> | undefined
  private readonly streams = new Set<Duplex>()
  private isClosed = false

  constructor(
    private readonly remote: Remote,
    private readonly client: SshClient,
    private readonly onChange: () => void,
    connection?: Connection,
  ) {
    if (connection) this.link = this.linkOver(Promise.resolve(connection))
  }

  openSession(): Session {
    const listeners = new Set<(event: LabEvent) => void>()
    const tell = (event: LabEvent) => listeners.forEach((listener) => listener(event))
    let line: Promise<{ stream: Duplex; transport: Transport }> | undefined
    let timer: NodeJS.Timeout | undefined
    let [delay, hasMissed, isSubscribed, isOver] = [RETRY_MS.first, false, false, false]

    /** Only a session that listens is worth connecting unasked. */
    const onBroken = () => {
      ;[line, hasMissed, isSubscribed] = [undefined, true, false]
      clearTimeout(timer)
      if (isOver || this.isClosed || listeners.size === 0 || this.needsPerson) return
      timer = setTimeout(() => void connected().catch(() => {}), delay).unref()
      delay = Math.min(2 * delay, RETRY_MS.longest)
    }
    const connected = async (): Promise<Transport> => {
      line ??= this.enter().then(
        (stream) => ({ stream: stream.on('close', onBroken), transport: transportOver(stream) }),
        (error: unknown) => {
          onBroken()
          throw error
        },
      )
      const { transport } = await line
      if (listeners.size > 0 && !isSubscribed) {
        isSubscribed = true
        transport.onEvent(tell)
        if (hasMissed) tell({ type: 'changed', topics: TOPICS })
      }
      delay = RETRY_MS.first
      return transport
    }

    return {
      request: (method, input) =>
        connected().then(
          (transport) => transport.request(method, input),
          (error: unknown) => ({ problem: problemOf(error) }),
        ),
      onEvent(listener) {
        listeners.add(listener)
        connected().catch(() => {})
        return () => listeners.delete(listener)
      },
      close() {
        isOver = true
        clearTimeout(timer)
        line?.then(({ stream }) => stream.destroy()).catch(() => {})
      },
    }
  }

  /** After a sleep, a connection that is broken still looks alive. */
  hangUp(): void {
    for (const stream of this.streams) stream.destroy()
    this.link?.then((link) => link.close()).catch(() => {})
    this.link = undefined
  }

  close(): void {
    this.isClosed = true
    this.hangUp()
  }

  get needsPerson(): boolean {
    const { problem } = this
    return (
      problem?.code === 'controllerAway' &&
      [...NEEDS_THE_ADMIN, 'unknownKey'].includes(problem.params.why.code)
    )
  }

  private async enter(): Promise<Duplex> {
    const { ssh, station } = this.remote
    try {
      const link = await (this.link ??= this.linkOver(this.client.returningLogin(ssh)))
      const stream = await this.openGate(link).catch(async (error: unknown) => {
        if (!station || this.isClosed || problemOf(error).code !== 'noController') throw error
        // This also finishes a move, and undoes a taking back, that was cut short.
        const site = new Site(borrowed(link), station.folder)
        await (this.starting ??= site.ask('start').finally(() => (this.starting = undefined))).finally(() =>
          site.close(),
        )
        return this.openGate(link)
      })
      this.note(null)
      return stream
    } catch (error) {
      const cause = problemOf(error)
      const why = station
        ? cause
        : cause.code === 'noController'
          ? notice('controllerDown', {})
          : asMembers(cause)
      const problem = notice('controllerAway', { host: station?.node ?? titleOf(ssh), why })
      this.note(problem)
      throw Refusal.of(problem)
    }
  }

  private async openGate(link: Link): Promise<Duplex> {
    const { ssh, station } = this.remote
    const shell = await link.openShell()
    const deadline = setTimeout(() => shell.output.destroy(), GATE_MS)
    try {
      await enterGate(shell, station ? `exec ${launcherOf(station)} gate` : 'exit', titleOf(ssh))
      if (this.isClosed) throw new Refusal('controllerGone', {})
    } catch (error) {
      shell.close()
      throw error
    } finally {
      clearTimeout(deadline)
    }
    const stream = streamOver(shell.output, shell.input, () => shell.close())
    shell.onClose(() => stream.destroy())
    this.streams.add(stream)
    return stream.on('close', () => this.streams.delete(stream))
  }

  private linkOver(login: Promise<Connection>): Promise<Link> {
    const forget = () => void (this.link === link && (this.link = undefined))
    const link = login.then((connection) => {
      void connection.closed.then(forget)
      return withOverflow(connection, () => this.client.returningLogin(this.remote.ssh))
    })
    link.catch(forget)
    return link
  }

  private note(problem: Notice | null): void {
    if (JSON.stringify(problem) === JSON.stringify(this.problem)) return
    this.problem = problem
    this.onChange()
  }
}
