import { hash } from 'node:crypto'
import { isIP } from 'node:net'
import { join } from 'node:path'
import { keysMark, type Enrolment } from '../model/enrolment'
import { isOtherHardware, isSameInstance, type Identity, type Whereabouts } from '../model/identity'
import { titleOf, placeOf, type Introduction, type Place } from '../model/login'
import type { Logout } from '../model/logout'
import { nameFrom } from '../model/names'
import { checkOffer, DEFAULT_FOLDER, rootOf, type LabNode } from '../model/node'
import { Refusal } from '../model/notices'
import type { Ask } from '../model/onboarding'
import { AgentExecutor } from './agent/agent-executor'
import { connectBy } from './agent/attaching'
import { withChannel, type AgentChannel } from './agent/channel'
import { check, identify, install, sees } from './agent/installation'
import { withOverflow } from './agent/shell'
import type { Connector, Conversation, NewMachine } from './connector'
import { IGNORE_EVENTS, type Executor, type ExecutorEvents } from './executor'
import { arrangeForLogout, tryLogout } from './logout'
import { MemberAccounts } from './member-accounts'
import { NodeLogins, type AdminLogin } from './node-logins'
import { renewedRoute, resolveRoute, type Route } from './ssh/destination'
import type { Keychain } from './ssh/keychain'
import { configuredHosts } from './ssh/ssh-config'
import { runTestJob } from './test-job'

const placeAtEndOf = (route: Route | null) =>
  route && { ...route.node.endpoint, via: route.via.map(({ endpoint }) => endpoint) }

/** The same each time, so that a second try takes over whatever a broken first one left. */
function idFor({ labId, others }: NewMachine, place: (Place & { user: string }) | null): string {
  let id = [labId, placeOf(place), place?.user].join()
  // A node that has moved keeps the id of its former place.
  do id = hash('sha256', id).slice(0, 10)
  while (others.some((node) => node.id === id))
  return id
}

/** Reaches real machines, and keeps the agent on them. */
export class AgentConnector implements Connector {
  readonly canUseThisComputer = process.platform === 'linux'
  readonly configuredHosts = configuredHosts
  readonly logins: NodeLogins
  readonly accounts: MemberAccounts
  /** An account that can read any of these paths holds the controller, or shares its home. `~` is that account's home. */
  controllerPaths: string[] = []
  private readonly identities = new Map<string, Identity>()

  constructor(
    private readonly dataFolder: string,
    keychain?: Keychain,
  ) {
    this.logins = new NodeLogins(dataFolder, keychain)
    this.accounts = new MemberAccounts(this.logins, () => this.controllerPaths)
  }

  async onboard(
    machine: NewMachine,
    { ask, onStep, batch }: Conversation,
    claim: (whereabouts: Whereabouts) => void,
  ): Promise<LabNode> {
    const { target, port, sshConfig, keyFile, fingerprint, introduced } = machine
    onStep('connect')
    if (target === null && !this.canUseThisComputer)
      throw new Refusal('notLinux', { system: process.platform })
    const source = target === null ? undefined : { target, port, sshConfig }
    const route = source && !introduced ? await resolveRoute(source) : null
    const place = introduced ?? placeAtEndOf(route)
    claim({ ssh: place })
    const id = idFor(machine, place)
    const login = introduced
      ? await this.logins.introduced(id, introduced, source)
      : await this.logins.forAdmin(id, route, source, {
          keyFile,
          fingerprint,
          ask,
          batch,
          others: machine.others.flatMap(({ ssh }) => ssh ?? []),
        })

    return this.during(login, async (channel) => {
      onStep('check')
      const [{ hostname, home }, identity] = await Promise.all([check(channel), identify(channel)])
      claim({ ssh: login.address, identity })
      const folder = machine.settings.folder ?? (place ? DEFAULT_FOLDER : join(this.dataFolder, 'node'))
      const settings = { ...machine.settings, folder }
      const root = rootOf({ id, home, settings })
      const alias = introduced ? (introduced.alias ?? introduced.host) : route?.node.alias
      const isNamed = alias && !isIP(alias) && alias !== 'localhost'
      const name = nameFrom((isNamed ? alias : hostname).replace(/\..*/, ''), 'node')

      onStep('deploy')
      let executor: AgentExecutor | undefined
      try {
        const ssh = await login.settle(channel)
        // Closing this executor must leave the link open, in case there is something to undo.
        executor = await AgentExecutor.attach(
          withOverflow(login.link, () => this.logins.linkTo({ id, ssh })),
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
          identity,
          home,
          machine: reading.machine,
          settings,
          formerRoots: [],
          lost: false,
          logout,
        }
      } catch (error) {
        // Outputs that were kept when this node was once removed must survive.
        await this.takeOff(channel, { id, ssh: login.address }, [root], 'keep').catch(() => {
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
    given: { fingerprint?: string; keyFile?: string; introduced?: Introduction; ask: Ask | undefined },
    claim: (whereabouts: Whereabouts) => void,
  ): Promise<LabNode> {
    const former = node.ssh
    if (!former) return node
    const login = given.introduced
      ? await this.logins.introduced(node.id, given.introduced, former.source)
      : await this.logins.forAdmin(node.id, await renewedRoute(former), former.source, {
          ...given,
          former,
        })
    return this.during(login, async (channel) => {
      const [{ home }, identity] = await Promise.all([check(channel), identify(channel)])
      claim({ ssh: login.address, identity })
      return { ...node, ssh: await login.settle(channel), home, identity }
    })
  }

  connect(node: LabNode, events: ExecutorEvents): Promise<Executor> {
    const logIn = () => this.logins.linkTo(node)
    return connectBy(logIn, async (link, channel) => {
      const [identity, seesController] = await Promise.all([
        identify(channel),
        sees(channel, this.controllerPaths, node.home),
      ])
      this.recognise(node, identity)
      const holdsController = !node.ssh || seesController
      const site = { root: rootOf(node), cards: node.machine.cards, holdsController }
      const executor = await AgentExecutor.attach(link, channel, site, events)
      // Only a controller that holds the node says who else may log in. The next connection tries again.
      if (node.ssh && this.logins.peerKeys)
        this.logins.authorize(channel, node.ssh.user, node.id).catch(() => {})
      return executor
    })
  }

  /** Brings Labyard's lines up to date in the node's own account, or in an enrolled one. */
  async shareKeys(node: LabNode, enrolment?: Enrolment): Promise<void> {
    const { logins } = this
    const user = enrolment?.user ?? node.ssh?.user
    if (user === undefined) return
    await withChannel(await (enrolment ? logins.linkAs(node, user) : logins.linkTo(node)), (channel) =>
      logins.authorize(channel, user, keysMark(node.id, enrolment)),
    )
  }

  publicKeys(): string[] {
    return this.logins.publicKeys()
  }

  identityOf(node: LabNode): Identity | undefined {
    return this.identities.get(node.id) ?? node.identity
  }

  forgetFailures(): void {
    this.logins.forgetFailures()
  }

  keepPasswordsOf(nodes: LabNode[]): void {
    this.logins.keepPasswordsOf(nodes)
  }

  tryLogout(node: LabNode): Promise<Logout> {
    return tryLogout(node, async (work) => withChannel(await this.logins.linkTo(node), work))
  }

  async relocate(node: LabNode, formerRoot: string): Promise<void> {
    await withChannel(await this.logins.linkTo(node), async (channel) => {
      await install(channel, rootOf(node))
      await channel.text('inherit', formerRoot, rootOf(node))
      await channel.text('uninstall', formerRoot, 'keep')
    })
  }

  async uninstall(node: LabNode, outputs: 'keep' | 'delete'): Promise<void> {
    const roots = [rootOf(node), ...node.formerRoots]
    let isLeaving = node.lost
    try {
      await withChannel(await this.logins.linkTo(node), (channel) =>
        this.takeOff(channel, node, roots, outputs),
      )
      isLeaving = true
    } finally {
      if (isLeaving) {
        this.logins.release(node.id)
        this.identities.delete(node.id)
      }
    }
  }

  /** Clones share a host key, so an address that has passed to one would look like a reboot of the other. */
  private recognise({ id, ssh, identity }: LabNode, found: Identity): void {
    const isTaken = [...this.identities].some(
      ([other, known]) => other !== id && isSameInstance(known, found),
    )
    if (ssh && (isTaken || (identity && isOtherHardware(identity, found))))
      throw new Refusal('otherMachine', { host: titleOf(ssh) })
    this.identities.set(id, found)
  }

  private async during(
    login: AdminLogin,
    work: (channel: AgentChannel) => Promise<LabNode>,
  ): Promise<LabNode> {
    let node: LabNode | undefined
    try {
      return (node = await withChannel(login.link, work))
    } finally {
      login.end(node !== undefined)
    }
  }

  private async takeOff(
    channel: AgentChannel,
    node: Pick<LabNode, 'id' | 'ssh'>,
    roots: string[],
    outputs: string,
  ): Promise<void> {
    for (const root of roots) await channel.text('uninstall', root, outputs)
    await this.logins.revokeKey(channel, node)
  }
}
