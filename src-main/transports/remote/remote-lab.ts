import type { Duplex } from 'node:stream'
import { setTimeout as sleep } from 'node:timers/promises'
import type { Session } from '../../controller/controller'
import { titleOf } from '../../model/login'
import { NEEDS_THE_ADMIN } from '../../model/node-notices'
import { notice, problemOf, Refusal, type Notice } from '../../model/notices'
import { launcherOf } from '../../model/station'
import { withOverflow, type Link } from '../../nodes/agent/shell'
import type { Connection } from '../../nodes/ssh/handshake'
import type { SshClient } from '../../nodes/ssh/ssh-client'
import { streamOver } from '../../nodes/ssh/streams'
import { enterGate } from '../gateway'
import { RemoteSession, type Gate } from './remote-session'
import type { Remote } from './remotes'
import { SpareLine } from './spare-line'

/** sshd drops some logins when more than ten are under way, as when a script starts many commands at once. */
const CROWDED = { codes: ['notSsh', 'connectionLost'], tries: 4, pauseMs: 1000 }
const GATE_MS = 30_000
/** A member has no password for the controller's account, so any refusal is of their key. */
const KEY_REFUSALS = ['loginRefused', 'passwordNeeded']

export const asMembers = (why: Notice): Notice =>
  KEY_REFUSALS.includes(why.code) ? notice('unknownKey', {}) : why

/** A controller on another machine. Its sessions share one SSH connection. */
export class RemoteLab implements Gate {
  problem: Notice | null = notice('connecting', {})
  readonly spare = new SpareLine()
  private link: Promise<Link> | undefined
  private readonly streams = new Set<Duplex>()
  private isClosed = false

  constructor(
    private readonly remote: Remote,
    private readonly client: SshClient,
    /** Only the process that holds the data folder knows that a station is not being kept down on purpose. */
    private readonly hooks: { onChange?(): void; revive?(): Promise<void> },
    connection?: Connection,
  ) {
    if (connection) this.link = this.linkOver(Promise.resolve(connection))
  }

  get isShut(): boolean {
    return this.isClosed || this.needsPerson
  }

  openSession(): Session {
    return new RemoteSession(this)
  }

  away(why: Notice): Notice {
    const { ssh, station } = this.remote
    return notice('controllerAway', { host: station?.node ?? titleOf(ssh), why })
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

  async enter(): Promise<Duplex> {
    const { station } = this.remote
    try {
      const link = await (this.link ??= this.linkOver(this.logIn()))
      const stream = await this.openGate(link).catch(async (error: unknown) => {
        const isDown = ['noController', 'notALab'].includes(problemOf(error).code)
        if (!isDown || !this.hooks.revive || this.isClosed) throw error
        await this.hooks.revive()
        return this.openGate(link)
      })
      this.note(null)
      return stream
    } catch (error) {
      const cause = problemOf(error)
      const why =
        cause.code === 'noController' ? notice('controllerDown', {}) : station ? cause : asMembers(cause)
      const problem = this.away(why)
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

  private async logIn(): Promise<Connection> {
    for (let tries = 1; ; tries++) {
      try {
        return await this.client.returningLogin(this.remote.ssh)
      } catch (error) {
        if (tries === CROWDED.tries || !CROWDED.codes.includes(problemOf(error).code)) throw error
        await sleep(Math.random() * CROWDED.pauseMs)
      }
    }
  }

  private linkOver(login: Promise<Connection>): Promise<Link> {
    const forget = () => void (this.link === link && (this.link = undefined))
    const link = login.then((connection) => {
      void connection.closed.then(forget)
      return withOverflow(connection, () => this.logIn())
    })
    link.catch(forget)
    return link
  }

  private note(problem: Notice | null): void {
    if (JSON.stringify(problem) === JSON.stringify(this.problem)) return
    this.problem = problem
    this.hooks.onChange?.()
  }
}
