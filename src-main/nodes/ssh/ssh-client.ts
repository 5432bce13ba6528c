import {
  accountOf,
  endpointOf,
  placeOf,
  stepsOf,
  titleOf,
  type Endpoint,
  type Hop,
  type Introduction,
  withOwnKey,
  type SshAddress,
} from '../../model/login'
import { problemOf, Refusal } from '../../model/notices'
import type { Ask } from '../../model/onboarding'
import type { Destination, Route } from './destination'
import { Failures, isLoginFailure, withHints } from './failures'
import { expandHome } from './files'
import type { Connection, Dial } from './handshake'
import { fingerprintOf } from './host-keys'
import { Gate, JumpHosts } from './jump-hosts'
import { firstKeys, storedKeys } from './key-ring'
import type { Secrets } from './keychain'
import type { OwnKey } from './keys'
import { logIn, type Session } from './login'
import { Batch, passwordName, Prompter } from './prompter'
import { ProxyCommands } from './proxy-command'
import { agentHoldsForeignKeys } from './ssh-agent'
import { socketTo } from './streams'
import { hasMaster } from './system-command'
import { firstTrust, parseFingerprints, pinnedTrust } from './trust'

/** What an admin brings to a login. */
export interface Given {
  keyFile?: string
  fingerprint?: string
  ask: Ask | undefined
  batch?: object
  /** How the node was reached before. */
  former?: SshAddress
  /** The lab's other nodes, whose pinned keys hold for a server that they share. */
  others?: SshAddress[]
}

/** The way to a server: the jump hosts before it, and a way to dial from the last of them. */
interface Way {
  via: Hop[]
  dial(to: Endpoint): ReturnType<Dial>
}

/** Makes SSH connections along a route, and remembers what must not be tried again. */
export class SshClient {
  private readonly failures = new Failures()
  private readonly jumpHosts = new JumpHosts(this.failures)
  private readonly proxyCommands = new ProxyCommands()
  private readonly batches = new WeakMap<object, Batch>()

  constructor(
    private readonly ownKey: OwnKey,
    private readonly secrets: Secrets,
  ) {}

  /** Logs in for an admin, who may be there to answer. */
  async firstLogin(route: Route, given: Given): Promise<Session & { via: Hop[] }> {
    const batch = (given.batch && this.batches.get(given.batch)) ?? new Batch()
    if (given.batch) this.batches.set(given.batch, batch)
    const formerHops = given.former?.via ?? []
    let way = this.directWay(batch)
    for (const to of route.via) {
      const [before, account] = [way, accountOf(to.endpoint, way.via)]
      const former = formerHops.find((hop, index) => accountOf(hop, formerHops.slice(0, index)) === account)
      way = await this.wayThrough(before, account, batch, () =>
        this.meet(to, before, batch, given, former, 'jump'),
      )
    }
    const session = await this.meet(route.node, way, batch, given, given.former, 'node')
    this.failures.clear(accountOf(session.hop, way.via))
    return { ...session, via: way.via }
  }

  /** Logs in with nobody at hand, in the way that worked before. */
  async returningLogin(address: SshAddress): Promise<Connection> {
    const account = accountOf(address, address.via)
    this.failures.check(account)
    this.checkUnattended(address, account)
    const way = await this.storedWay(address.via ?? [])
    return this.revisit(address, way).then(
      ({ connection }) => connection,
      (error: unknown) => {
        // The controller backs off from a node by itself.
        if (isLoginFailure(error)) this.failures.note(account, error)
        throw error
      },
    )
  }

  /** With Labyard's own key. This computer may stand behind some of the jump hosts that another one needed. */
  async findWay(to: Introduction): Promise<{ connection: Connection; address: SshAddress }> {
    const { via = [] } = to
    let failure: unknown
    for (let skipped = via.length; skipped >= 0; skipped--) {
      const address = withOwnKey({ ...to, via: via.slice(skipped) })
      try {
        const { connection } = await this.revisit(address, await this.storedWay(address.via ?? []))
        this.failures.clear(accountOf(address, address.via))
        return { connection, address }
      } catch (error) {
        failure ??= error
      }
    }
    throw failure
  }

  /** Whether such a login works with no secret. A refusal is not held against the account. */
  async isKeyEnough(address: SshAddress): Promise<boolean> {
    try {
      const { connection, hop } = await this.revisit(address, await this.storedWay(address.via ?? []))
      connection.close()
      return hop.asks === undefined
    } catch (error) {
      if (isLoginFailure(error) || problemOf(error).code === 'codeNeeded') return false
      throw error
    }
  }

  /** An idle connection to a jump host would keep a command from ending. */
  close(): void {
    this.jumpHosts.close()
  }

  forgetFailures(): void {
    this.failures.forgetNetwork()
    this.jumpHosts.retire()
  }

  /** The account's owner says that it takes the key now. */
  forgetRefusal(address: SshAddress): void {
    this.failures.clear(accountOf(address, address.via))
  }

  forgetPassword(address: SshAddress): void {
    this.secrets.forget(passwordName(accountOf(address, address.via)))
  }

  keepPasswordsOf(addresses: SshAddress[]): void {
    const wanted = addresses.flatMap(stepsOf).map(({ hop, via }) => passwordName(accountOf(hop, via)))
    for (const name of this.secrets.names)
      if (name.startsWith(passwordName('')) && !wanted.includes(name)) this.secrets.forget(name)
  }

  private directWay(batch: Batch | undefined): Way {
    const dial = (to: Endpoint) =>
      to.proxyCommand ? this.proxyCommands.open(to.proxyCommand, to, batch) : Promise.resolve(socketTo(to))
    return { via: [], dial }
  }

  private async wayThrough(
    before: Way,
    account: string,
    batch: Batch | undefined,
    enter: () => Promise<Session>,
  ): Promise<Way> {
    const gate = () =>
      this.jumpHosts.gate(account, batch, async () => {
        const session = await enter()
        return new Gate(session.connection, session.keepSecrets())
      })
    // It is looked up for each dial, since it may have closed while a person was thinking.
    return { via: [...before.via, (await gate()).hop], dial: async (to) => (await gate()).tunnel(to) }
  }

  private async storedWay(via: Hop[]): Promise<Way> {
    let way = this.directWay(undefined)
    for (const hop of via.map((each) => ({ ...each, isJump: true }))) {
      const [before, account] = [way, accountOf(hop, way.via)]
      way = await this.wayThrough(before, account, undefined, async () => {
        this.checkUnattended(hop, account)
        return this.revisit(hop, before)
      })
      const { hostKey } = way.via.at(-1) ?? hop
      if (hostKey !== hop.hostKey) await pinnedTrust(hop).confirm(hostKey)
    }
    return way
  }

  /** A login that cannot be finished is not begun, because the server would count it as a failure. */
  private checkUnattended(hop: Hop, account: string): void {
    const host = titleOf(hop)
    if (hop.asks === 'code') throw new Refusal('codeNeeded', { host })
    if (hop.asks === 'password' && this.secrets.get(passwordName(account)) === undefined)
      throw new Refusal('passwordForgotten', { host, user: hop.user })
  }

  private async meet(
    to: Destination,
    way: Way,
    batch: Batch,
    given: Given,
    former: Hop | undefined,
    role: 'jump' | 'node',
  ): Promise<Session> {
    const { ask } = given
    const isNode = role === 'node'
    const endpoint = { ...to.endpoint, isJump: !isNode || undefined }
    const keyFile = isNode && given.keyFile ? expandHome(given.keyFile) : undefined
    // The key that was once named for it is in no configuration.
    const formerFiles =
      former?.login.kind === 'keyFile' ? [former.login.file] : (former?.system?.keyFiles ?? [])
    const keyFiles = keyFile ? [keyFile] : [...new Set([...formerFiles, ...to.keyFiles])]
    const keys = await firstKeys({ ...to, keyFiles }, keyFile, this.ownKey)

    const fingerprints = parseFingerprints(given.fingerprint)
    const isOfJumpHost = way.via.some(({ hostKey }) => fingerprints.includes(fingerprintOf(hostKey)))
    const insists = isNode && !given.batch && fingerprints.length === 1 && !isOfJumpHost
    const helps = async (offered: string[]) =>
      to.systemHelps.some((method) => method === 'always' || offered.includes(method)) ||
      (offered.includes('publickey') && (keys.hasForeign || (await agentHoldsForeignKeys(to.agentSocket))))
    const place = placeOf({ ...endpoint, via: way.via })
    const pinned =
      former ?? given.others?.flatMap(stepsOf).find(({ hop, via }) => placeOf({ ...hop, via }) === place)?.hop
    const audience = { ask, batch, canShare: isNode && given.batch !== undefined }
    return logIn({
      ...{ endpoint, keys, dial: () => way.dial(endpoint), isBehindJump: way.via.length > 0 },
      trust: await firstTrust(
        { ...to, endpoint },
        { pinnedKey: pinned?.hostKey, fingerprints, insists, ask },
      ),
      prompter: new Prompter(endpoint, accountOf(endpoint, way.via), this.secrets, audience),
      system: { ...to, keyFiles, isNeeded: to.needsSystem, helps },
    }).catch(async (error: unknown) => {
      throw await withHints(error, ['loginRefused', 'passwordNeeded', 'codeNeeded'], async () => ({
        missingKey: keys.missing,
        hasMaster: await hasMaster(to.controlPath),
      }))
    })
  }

  private async revisit(hop: Hop, way: Way): Promise<Session> {
    const { user, system } = hop
    const endpoint = endpointOf(hop)
    const audience = { ask: undefined, batch: new Batch(), canShare: false }
    return logIn({
      ...{ endpoint, dial: () => way.dial(endpoint), isBehindJump: way.via.length > 0 },
      ...{ trust: pinnedTrust(hop), hostKey: hop.hostKey, keys: await storedKeys(hop.login, this.ownKey) },
      prompter: new Prompter(endpoint, accountOf(endpoint, way.via), this.secrets, audience),
      system: system && { ...system, isNeeded: true, helps: () => Promise.resolve(true) },
    }).catch((error: unknown) => {
      // It never needed a password, so what has changed is the keys that it takes.
      const isKeyRefused = problemOf(error).code === 'passwordNeeded'
      throw isKeyRefused ? new Refusal('loginRefused', { host: titleOf(hop), user }) : error
    })
  }
}
