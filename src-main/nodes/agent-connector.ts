import { hash } from 'node:crypto'
import { isIP } from 'node:net'
import { join } from 'node:path'
import type { Logout } from '../model/logout'
import { nameFrom } from '../model/names'
import { checkOffer, DEFAULT_FOLDER, placeOf, rootOf, type LabNode, type SshAddress } from '../model/node'
import { Refusal } from '../model/notices'
import type { Ask } from '../model/onboarding'
import { AgentExecutor } from './agent/agent-executor'
import { AgentChannel } from './agent/channel'
import { check, install } from './agent/installation'
import { withOverflow, type Link } from './agent/shell'
import type { Connector, Conversation, NewMachine, Whereabouts } from './connector'
import type { Executor, ExecutorEvents } from './executor'
import { localLink } from './local-link'
import { arrangeForLogout, tryLogout } from './logout'
import { defaultDestination, resolveDestination, type Destination } from './ssh/destination'
import { labelOf } from './ssh/handshake'
import type { Keychain } from './ssh/keychain'
import { OwnKey } from './ssh/keys'
import { firstLogin, returningLogin, type LoginOptions } from './ssh/login'
import { runTestJob } from './test-job'

const IGNORE_EVENTS: ExecutorEvents = { onEnded() {}, onAsked() {}, onDisconnected() {} }

async function withChannel<T>(link: Link, work: (channel: AgentChannel) => Promise<T>): Promise<T> {
  let channel: AgentChannel | undefined
  try {
    channel = await AgentChannel.open(link)
    return await work(channel)
  } finally {
    channel?.close()
    link.close()
  }
}

/** Reaches real machines, and keeps the agent and Labyard's key on them. */
export class AgentConnector implements Connector {
  readonly canUseThisComputer = process.platform === 'linux'
  private readonly ownKey: OwnKey
  private keyEdits: Promise<unknown> = Promise.resolve()

  constructor(
    private readonly dataFolder: string,
    readonly keychain?: Keychain,
  ) {
    this.ownKey = new OwnKey(dataFolder)
  }

  async onboard(
    machine: NewMachine,
    { ask, onStep }: Conversation,
    claim: (whereabouts: Whereabouts) => void,
  ): Promise<LabNode> {
    const { target } = machine
    onStep('connect')
    if (target === null && !this.canUseThisComputer)
      throw new Refusal('notLinux', { system: process.platform })
    const destination = target === null ? null : await resolveDestination(target, machine)
    claim({ ssh: destination })
    // The same each time, so that a second try takes over whatever a broken first one left.
    const id = hash('sha256', [machine.labId, placeOf(destination), destination?.user].join()).slice(0, 10)
    const { link, ssh } = destination
      ? await this.logIn(destination, { ...machine, ask })
      : { link: localLink, ssh: null }

    return withChannel(link, async (channel) => {
      onStep('check')
      const { hostname, home, bootId } = await check(channel)
      claim({ ssh, bootId })
      const folder = machine.settings.folder ?? (ssh ? DEFAULT_FOLDER : join(this.dataFolder, 'node'))
      const settings = { ...machine.settings, folder }
      const root = rootOf({ id, home, settings })
      const isNamed = destination && !isIP(destination.alias) && destination.alias !== 'localhost'
      const name = nameFrom((isNamed ? destination.alias : hostname).replace(/\..*/, ''), 'node')

      onStep('deploy')
      let executor: AgentExecutor | undefined
      try {
        await this.authorize(channel, id, ssh)
        // Closing this executor must leave the link open, in case there is something to undo.
        executor = await AgentExecutor.attach(
          withOverflow({ ...link, close() {} }, () => this.linkTo({ ssh })),
          channel,
          { root, cards: [] },
          IGNORE_EVENTS,
        )
        onStep('reading')
        const reading = await executor.read(0)
        checkOffer(settings, reading.machine)
        onStep('testJob')
        await runTestJob(executor, root)
        const logout = await arrangeForLogout(channel)
        return {
          id,
          name,
          ssh,
          home,
          machine: reading.machine,
          settings,
          formerRoots: [],
          lost: false,
          logout,
        }
      } catch (error) {
        // Outputs that were kept when this node was once removed must survive.
        await this.takeOff(channel, { id, ssh }, [root], 'keep').catch(() => {
          throw new Refusal('onboardingCut', { folder: root })
        })
        throw error
      } finally {
        executor?.close()
      }
    })
  }

  async renewLogin(
    node: LabNode,
    given: { fingerprint?: string; keyFile?: string },
    ask: Ask | undefined,
  ): Promise<LabNode> {
    if (!node.ssh) return node
    const options = { ...given, pinnedKey: node.ssh.hostKey, ask }
    const { link, ssh } = await this.logIn(defaultDestination(node.ssh), options)
    return withChannel(link, async (channel) => {
      const { home } = await check(channel)
      await this.authorize(channel, node.id, ssh)
      return { ...node, ssh, home }
    })
  }

  async connect(node: LabNode, events: ExecutorEvents): Promise<Executor> {
    const link = withOverflow(await this.linkTo(node), () => this.linkTo(node))
    let channel: AgentChannel | undefined
    try {
      channel = await AgentChannel.open(link)
      return await AgentExecutor.attach(
        link,
        channel,
        { root: rootOf(node), cards: node.machine.cards },
        events,
      )
    } catch (error) {
      channel?.close()
      link.close()
      throw error
    }
  }

  forgetFailures(): void {}

  tryLogout(node: LabNode): Promise<Logout> {
    return tryLogout(node, async (work) => withChannel(await this.linkTo(node), work))
  }

  async relocate(node: LabNode, formerRoot: string): Promise<void> {
    await withChannel(await this.linkTo(node), async (channel) => {
      await install(channel, rootOf(node))
      await channel.text('uninstall', formerRoot, 'keep')
    })
  }

  async uninstall(node: LabNode, outputs: 'keep' | 'delete'): Promise<void> {
    const roots = [rootOf(node), ...node.formerRoots]
    await withChannel(await this.linkTo(node), (channel) => this.takeOff(channel, node, roots, outputs))
  }

  private async linkTo({ ssh }: Pick<LabNode, 'ssh'>): Promise<Link> {
    return ssh ? returningLogin(ssh, this.ownKey) : localLink
  }

  private async logIn(
    destination: Destination,
    options: LoginOptions,
  ): Promise<{ link: Link; ssh: SshAddress }> {
    const { link, hostKey, login = { kind: 'ownKey' } } = await firstLogin(destination, options, this.ownKey)
    const { host, port, user } = destination
    return { link, ssh: { host, port, user, hostKey, login } }
  }

  private async authorize(channel: AgentChannel, nodeId: string, ssh: SshAddress | null): Promise<void> {
    if (ssh?.login.kind !== 'ownKey') return
    await this.editKeys(channel, 'authorize', nodeId)
    const proof = await returningLogin(ssh, this.ownKey).catch((error: unknown) => {
      const refused = error instanceof Refusal && error.problem.code === 'loginRefused'
      throw refused ? new Refusal('ownKeyRefused', { host: labelOf(ssh) }) : error
    })
    proof.close()
  }

  private async takeOff(
    channel: AgentChannel,
    { id, ssh }: Pick<LabNode, 'id' | 'ssh'>,
    roots: string[],
    outputs: string,
  ): Promise<void> {
    for (const root of roots) await channel.text('uninstall', root, outputs)
    if (ssh && this.ownKey.exists()) await this.editKeys(channel, 'revoke', id)
  }

  /** One at a time, because nodes may share the file. */
  private editKeys(channel: AgentChannel, edit: 'authorize' | 'revoke', nodeId: string): Promise<unknown> {
    const done = this.keyEdits.then(() => channel.text(edit, this.ownKey.authorizedLine(nodeId)))
    this.keyEdits = done.catch(() => {})
    return done
  }
}
