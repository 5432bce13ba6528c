import { withOwnKey, type Introduction, type SshAddress } from '../model/login'
import type { LabNode } from '../model/node'
import { Refusal, type NoticeCode } from '../model/notices'
import type { AgentChannel } from './agent/channel'
import { borrowed, type Link } from './agent/shell'
import { AuthorizedKeys, loginLines } from './authorized-keys'
import { localLink } from './local-link'
import type { Route } from './ssh/destination'
import { withHints } from './ssh/failures'
import type { Connection } from './ssh/handshake'
import { Secrets, type Keychain } from './ssh/keychain'
import { OwnKey } from './ssh/keys'
import { SshClient, type Given } from './ssh/ssh-client'
import { Turns } from './turns'

type Reachable = Pick<LabNode, 'id' | 'ssh'>

/** A login that an admin has made, from which Labyard arranges its later ones. */
export interface AdminLogin {
  /** Closing it is left to `end`. */
  link: Link
  address: SshAddress | null
  /** Finds the way to come back that needs the least of a person. */
  settle(channel: AgentChannel): Promise<SshAddress | null>
  end(isNodeKept: boolean): void
}

const MENDED_BY_RECONNECT: NoticeCode[] = [
  'loginRefused',
  'connectionRefused',
  'hostUnreachable',
  'hostNotFound',
]

/** sshd begins to drop connections when ten have yet to log in. */
const LOGINS_AT_ONCE = 4

/** The node's own way and host key, with nothing of the admin's offered at its end. */
function addressOf({ name, ssh }: LabNode, user: string): SshAddress {
  if (!ssh) throw new Refusal('takesNoEnrolments', { node: name })
  const { via, proxyCommand, keepaliveSeconds } = ssh
  return { ...withOwnKey({ ...ssh, user }), via, proxyCommand, keepaliveSeconds }
}

const LOCAL_LOGIN: AdminLogin = {
  link: localLink,
  address: null,
  settle: () => Promise.resolve(null),
  end() {},
}

/** How Labyard gets into each node: its own key, the secrets that it keeps, and logins that it cannot repeat. */
export class NodeLogins {
  private readonly ownKey: OwnKey
  readonly client: SshClient
  /** By node. Each cost a one-time code. */
  private readonly held = new Map<string, Connection>()
  private readonly memberLogins = new Map<string, Turns>()
  readonly authorizedKeys = new AuthorizedKeys()
  /** Those of the other computers that may act for this lab. Missing if its controller has never been moved. */
  peerKeys: string[] | undefined

  constructor(dataFolder: string, keychain: Keychain | undefined) {
    this.ownKey = new OwnKey(dataFolder)
    this.client = new SshClient(this.ownKey, new Secrets(dataFolder, keychain))
  }

  async forAdmin(
    id: string,
    route: Route | null,
    source: SshAddress['source'],
    given: Given,
  ): Promise<AdminLogin> {
    if (!route) return LOCAL_LOGIN
    const session = await this.client.firstLogin(route, given)
    const { connection, hop, via } = session
    const rest = { source, via: via.length > 0 ? via : undefined }
    let address: SshAddress = { ...hop, ...rest }

    const withOwnKey = async (channel: AgentChannel): Promise<SshAddress | undefined> => {
      const system =
        session.needsSystem && hop.system ? { ...hop.system, keyFiles: [this.ownKey.file] } : undefined
      await this.authorize(channel, hop.user, id)
      const keyed: SshAddress = { ...address, login: this.ownKey.credential().login, asks: undefined, system }
      const isEnough = await this.client.isKeyEnough(keyed)
      if (isEnough) this.client.forgetPassword(address)
      else await this.revokeKey(channel, { id, ssh: hop })
      return isEnough ? keyed : undefined
    }
    return {
      link:
        hop.asks === 'code' ? borrowed(connection) : { openShell: () => connection.openShell(), close() {} },
      address,
      settle: async (channel) => {
        // It came in on the line of a node with the same home, which may be removed.
        if (hop.login.kind === 'ownKey') await this.authorize(channel, hop.user, id)
        const keyed = hop.asks && session.takesKeyAlone ? await withOwnKey(channel) : undefined
        return (address = keyed ?? { ...session.keepSecrets(), ...rest })
      },
      end: (isNodeKept) => {
        if (isNodeKept) this.release(id)
        if (!isNodeKept || address.asks !== 'code') return connection.close()
        this.held.set(id, connection)
        void connection.closed.then(() => this.held.get(id) === connection && this.held.delete(id))
      },
    }
  }

  /** Logs in with Labyard's own key, by the first of the ways that leads to the server. */
  async introduced(id: string, to: Introduction, source: SshAddress['source']): Promise<AdminLogin> {
    const { connection, address: found } = await this.client.findWay(to)
    const address = { ...found, source }
    return {
      link: { openShell: () => connection.openShell(), close() {} },
      address,
      settle: (channel) => this.authorize(channel, to.user, id).then(() => address),
      end: () => connection.close(),
    }
  }

  publicKeys(): string[] {
    return [this.ownKey.publicKey(), ...(this.peerKeys ?? [])]
  }

  authorize(channel: AgentChannel, user: string, mark: string): Promise<void> {
    return this.authorizedKeys.set(channel, user, mark, loginLines(this.publicKeys(), mark))
  }

  async linkTo({ id, ssh }: Reachable): Promise<Link> {
    const held = this.held.get(id)
    if (held) return borrowed(held)
    if (!ssh) return localLink
    return this.client.returningLogin(ssh).catch(async (error: unknown) => {
      throw await withHints(error, MENDED_BY_RECONNECT, () => ({ isAdded: true }))
    })
  }

  /** To a member's own account. */
  async linkAs(node: LabNode, user: string): Promise<Link> {
    const turns = this.memberLogins.get(node.id) ?? new Turns(LOGINS_AT_ONCE)
    this.memberLogins.set(node.id, turns)
    const address = addressOf(node, user)
    const endTurn = await turns.take()
    return this.client.returningLogin(address).finally(endTurn)
  }

  forgetRefusal(node: LabNode, user: string): void {
    this.client.forgetRefusal(addressOf(node, user))
  }

  forgetFailures(): void {
    this.client.forgetFailures()
  }

  keepPasswordsOf(nodes: Reachable[]): void {
    this.client.keepPasswordsOf(nodes.flatMap(({ ssh }) => ssh ?? []))
  }

  async revokeKey(channel: AgentChannel, { id, ssh }: Reachable): Promise<void> {
    if (ssh && this.ownKey.exists()) await this.authorizedKeys.set(channel, ssh.user, id, [])
  }

  /** For a node that leaves the lab. */
  release(id: string): void {
    this.held.get(id)?.close()
    this.held.delete(id)
  }
}
