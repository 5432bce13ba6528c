import { notice, type Notice } from './notices'

/** The key that Labyard logs in with. No secret is part of it. */
export type Login =
  /** `key` is the public key that worked, in base 64. */
  | { kind: 'ownKey'; key?: string }
  | { kind: 'agent'; socket?: string; key?: string }
  | { kind: 'keyFile'; file: string }
  /** No key is needed, or the system's ssh chooses it. */
  | { kind: 'none' }

export interface Endpoint {
  host: string
  port: number
  user: string
  /** With %h, %p and %r still in it. */
  proxyCommand?: string
  keepaliveSeconds?: number
  /** What the admin calls it, if that is not its address. */
  alias?: string
  isJump?: boolean
}

/** What the system's ssh is run with. */
export interface SystemSsh {
  alias: string
  sshConfig?: string
  keyFiles: string[]
  /** Options that the configuration turns on, and that would get around a pinned host key. */
  overrides: string[]
}

/** An SSH server, and how to get into it again. */
export interface Hop extends Endpoint {
  /** The pinned public key, in base 64. */
  hostKey: string
  login: Login
  system?: SystemSsh
  /** What each login needs beyond a key. */
  asks?: 'passphrase' | 'password' | 'code'
  /** The keychain holds it. */
  remembered?: boolean
}

export interface SshAddress extends Hop {
  /** Its jump hosts, nearest first. */
  via?: Hop[]
  /** As it was typed, so that Reconnect can look it up again. */
  source?: { target: string; port?: number; sshConfig?: string }
}

export const LOOPBACK = '127.0.0.1'

type Server = Pick<Hop, 'host' | 'port' | 'user' | 'hostKey' | 'alias'>
/** What one computer can tell another of the way to a server. */
export type Introduction = Server & { via?: Server[] }

/** It names no key file, agent or command, so it means the same on any computer that has a key there. */
export function withOwnKey({ via = [], ...server }: Introduction): SshAddress {
  const hopTo = ({ host, port, user, hostKey, alias }: Server): Hop => ({
    host,
    port,
    user,
    hostKey,
    alias,
    login: { kind: 'ownKey' },
  })
  return { ...hopTo(server), via: via.length > 0 ? via.map(hopTo) : undefined }
}

export const labelOf = ({ host, port }: Pick<Endpoint, 'host' | 'port'>): string =>
  port === 22 ? host : `${host.includes(':') ? `[${host}]` : host}:${port}`

/** How questions and errors name a server, such as `gate (jump host, 10.0.0.1:2222)`. */
export function titleOf(to: Endpoint): string {
  const notes = [to.isJump && 'jump host', to.alias && labelOf(to)].filter(Boolean)
  return `${to.alias ?? labelOf(to)}${notes.length > 0 ? ` (${notes.join(', ')})` : ''}`
}

export function endpointOf({
  host,
  port,
  user,
  proxyCommand,
  keepaliveSeconds,
  alias,
  isJump,
}: Hop): Endpoint {
  return { host, port, user, proxyCommand, keepaliveSeconds, alias, isJump }
}

type Placed = Pick<Endpoint, 'host' | 'port' | 'proxyCommand'>
export type Place = Placed & { via?: Placed[] }

/** Two nodes in one place would be one machine counted twice. A private address is another place behind each gateway. */
export function placeOf(ssh: Place | null): string {
  if (!ssh) return 'this computer'
  return [...(ssh.via ?? []), ssh]
    .map(({ host, port, proxyCommand }) => [host.toLowerCase(), port, proxyCommand].filter(Boolean).join(' '))
    .join(' > ')
}

export const accountOf = (endpoint: Endpoint, via: Endpoint[] = []): string =>
  `${endpoint.user}@${placeOf({ ...endpoint, via })}`

/** `address` with whatever `renewed` has learned of the jump hosts that they share, or nothing if they share none. */
export function withJumpHostsOf(renewed: SshAddress, address: SshAddress): SshAddress | undefined {
  const accounts = (via: Hop[] = []) => via.map((hop, index) => accountOf(hop, via.slice(0, index)))
  const known = accounts(renewed.via)
  const shared = accounts(address.via).filter((account, index) => account === known[index]).length
  if (shared === 0) return undefined
  return {
    ...address,
    via: address.via?.map((hop, index) => (index < shared && renewed.via?.[index]) || hop),
  }
}

/** Where Labyard cannot come back by itself. */
export function loginWarnings({ ssh }: { ssh: SshAddress | null }): Notice[] {
  return (ssh ? [...(ssh.via ?? []), ssh] : []).flatMap((hop): Notice[] => {
    const host = titleOf(hop)
    if (hop.asks === 'code') return [notice('codeAtEachLogin', { host })]
    return hop.asks && !hop.remembered ? [notice('secretInMemory', { host, secret: hop.asks })] : []
  })
}

/** Only a person can make its connection again. */
export const needsCode = ({ ssh }: { ssh: SshAddress | null }): boolean => ssh?.asks === 'code'

/** Each server on the way to a node, with those before it. */
export function stepsOf(address: SshAddress): { hop: Hop; via: Hop[] }[] {
  const hops = [...(address.via ?? []), address]
  return hops.map((hop, index) => ({ hop, via: hops.slice(0, index) }))
}
