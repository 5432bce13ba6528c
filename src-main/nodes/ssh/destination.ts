import { homedir, hostname, userInfo } from 'node:os'
import { endpointOf, type Endpoint, type Hop, type SshAddress, type SystemSsh } from '../../model/login'
import { problemOf, Refusal } from '../../model/notices'
import { argumentsIn, parsePort, parseTarget, type Target } from '../../model/onboarding'
import { expandHome } from './files'
import { withTokens } from './proxy-command'
import { sshOptionsFor, type Options } from './ssh-config'

/** One server, as the configuration describes it. */
export interface Destination extends SystemSsh {
  endpoint: Endpoint
  /** Those of `keyFiles` that someone has named, and so expects to be there. */
  configuredKeyFiles: string[]
  identitiesOnly: boolean
  /** In place of the usual SSH agent, or `none`. */
  agentSocket?: string
  knownHostsFiles: string[]
  /** Its name in those files. */
  knownAs: string
  /** The name that ssh falls back to, which has no port. */
  alsoKnownAs?: string
  /** A program and its arguments, which prints more lines like theirs. */
  knownHostsCommand: string[]
  hostKeyAlgorithms: string[]
  controlPath?: string
  /** Only the system's ssh can dial it. */
  needsSystem: boolean
  /** The system's ssh has more to log in with: `always`, or where the server offers one of these methods. */
  systemHelps: string[]
}

export interface Route {
  via: Destination[]
  node: Destination
}

const DEFAULT_KEY_FILES = ['ed25519', 'ecdsa', 'rsa', 'ed25519_sk', 'ecdsa_sk'].map(
  (type) => `~/.ssh/id_${type}`,
)
/** Where none is configured, ssh prints its own, which vary with its version. */
const areDefaults = (files: string[]): boolean =>
  files.length >= DEFAULT_KEY_FILES.length &&
  files.every((file) => /^~\/\.ssh\/id_(rsa|dsa|ecdsa|ed25519|xmss|mldsa\w+)(_sk)?$/.test(file))
const MAX_HOPS = 8
const LONGEST_KEEPALIVE_SECONDS = 15

function destinationFrom(target: Target, option: Options, sshConfig: string | undefined): Destination {
  const alias = target.host
  const setting = (keyword: string) => option(keyword).find((value) => !/^(none|no|false|0)$/i.test(value))
  const host = option('hostname')[0]?.replaceAll('%h', alias) ?? alias
  const port = target.port ?? parsePort(option('port')[0] ?? '22')
  const user = target.user ?? option('user')[0] ?? userInfo().username
  const keyAlias = setting('hostkeyalias')
  const names = { n: alias, k: keyAlias ?? alias }

  const tokens: Record<string, string> = {
    ...{ ...names, h: host, p: String(port), r: user, '%': '%' },
    ...{ u: userInfo().username, d: homedir(), l: hostname(), L: hostname().replace(/\..*/, '') },
  }
  const expand = (path: string, more: Record<string, string> = {}) =>
    expandHome(path).replace(
      /%(.)|\$\{(\w+)\}|^\$(\w+)$/g,
      (whole, token: string, braced?: string, bare?: string) =>
        more[token] ?? tokens[token] ?? process.env[braced ?? bare ?? ''] ?? whole,
    )
  const paths = (keyword: string, usual: string[]) =>
    (option(keyword).length > 0 ? option(keyword) : usual).map((path) => expand(path))
  const command = setting('proxycommand')
  const keepalive = setting('serveraliveinterval')
  const typedKeys = target.keyFile ? [expandHome(target.keyFile)] : []
  const knownAs = (keyAlias ?? (port === 22 ? host : `[${host}]:${port}`)).toLowerCase()
  // As ssh runs it before it has seen a key.
  const lookUp = { H: knownAs, I: 'ORDER', f: 'NONE', K: 'NONE', t: 'NONE' }

  return {
    ...{ alias, sshConfig },
    endpoint: {
      ...{ host, port, user },
      alias: alias.toLowerCase() === host.toLowerCase() ? undefined : alias,
      proxyCommand: command && withTokens(command, names),
      keepaliveSeconds: Math.min(Number(keepalive), LONGEST_KEEPALIVE_SECONDS) || undefined,
    },
    keyFiles: [...typedKeys, ...paths('identityfile', DEFAULT_KEY_FILES)],
    configuredKeyFiles: [
      ...typedKeys,
      ...(areDefaults(option('identityfile')) ? [] : paths('identityfile', [])),
    ],
    identitiesOnly: setting('identitiesonly') !== undefined,
    agentSocket: paths('identityagent', []).find((socket) => !socket.endsWith('SSH_AUTH_SOCK')),
    knownHostsFiles: [
      ...paths('userknownhostsfile', ['~/.ssh/known_hosts']),
      ...paths('globalknownhostsfile', ['/etc/ssh/ssh_known_hosts']),
    ],
    knownAs,
    alsoKnownAs: keyAlias || port === 22 ? undefined : host.toLowerCase(),
    knownHostsCommand: argumentsIn(setting('knownhostscommand') ?? '').map((word) => expand(word, lookUp)),
    hostKeyAlgorithms: setting('hostkeyalgorithms')?.split(',') ?? [],
    controlPath: setting('controlpath'),
    overrides: [
      ...(setting('knownhostscommand') ? ['KnownHostsCommand=none'] : []),
      ...(setting('gssapikeyexchange') ? ['GSSAPIKeyExchange=no'] : []),
      ...(setting('forkafterauthentication') ? ['ForkAfterAuthentication=no'] : []),
    ],
    needsSystem: ['proxyusefdpass', 'bindaddress', 'bindinterface'].some(setting),
    systemHelps: [
      ...(['certificatefile', 'pkcs11provider'].some(setting) ? ['always'] : []),
      ...(setting('gssapiauthentication') ? ['gssapi-with-mic'] : []),
      ...(setting('hostbasedauthentication') ? ['hostbased'] : []),
    ],
  }
}

/** `ssh -W %h:%p gateway` is how a jump host was written before ProxyJump, and is better served as one. */
function gatewayIn(command = ''): string | undefined {
  const [, before = '', after = ''] = /^ssh(.*) -W ['"]?\[?%h\]?:%p['"]?(.*)$/.exec(command) ?? []
  return /^\s*(\w[\w.@-]*)\s*$/.exec(`${before} ${after}`.replace(/ -q\b/g, ''))?.[1]
}

async function routeTo(target: Target, sshConfig: string | undefined, depth: number): Promise<Route> {
  if (depth > MAX_HOPS) throw new Refusal('jumpLoop', { host: target.host }, 'target')
  const option = await sshOptionsFor(target, sshConfig).catch((error: unknown) => {
    const isLoop = error instanceof Refusal && error.message.includes('jumphost loop')
    throw isLoop ? new Refusal('jumpLoop', { host: target.host }, 'target') : error
  })
  const node = destinationFrom(target, option, sshConfig)
  // That inner ssh would read the usual configuration, whichever one was named.
  const jumps =
    target.jumps ?? option('proxyjump')[0] ?? (sshConfig ? undefined : gatewayIn(node.endpoint.proxyCommand))
  if (jumps === undefined || jumps === 'none') return { via: [], node }

  const { host, port, user } = node.endpoint
  const hops = withTokens(jumps, { h: host, n: node.alias, p: String(port), r: user }).split(',')
  const via: Destination[] = []
  for (const hop of hops.map(parseTarget)) {
    // As in ssh, only the first of them is reached as its own configuration says.
    if (via.length > 0) via.push(direct(destinationFrom(hop, await sshOptionsFor(hop, sshConfig), sshConfig)))
    else via.push(...hopsOf(await routeTo(hop, sshConfig, depth + 1)))
  }
  return { via, node: direct(node) }
}

const hopsOf = ({ via, node }: Route): Destination[] => [...via, node]
const direct = (to: Destination): Destination => ({
  ...to,
  endpoint: { ...to.endpoint, proxyCommand: undefined },
})

/** Where `ssh TARGET` would go. What was typed wins over the configuration file. */
export function resolveRoute({ target, port, sshConfig }: NonNullable<SshAddress['source']>): Promise<Route> {
  const typed = parseTarget(target)
  return routeTo({ ...typed, port: port ?? typed.port }, sshConfig, 0)
}

function storedDestination(hop: Hop): Destination {
  const { host, port, user } = hop
  const usual = destinationFrom({ host, port, user }, () => [], undefined)
  return { ...usual, endpoint: endpointOf(hop) }
}

/** Where a known node is now. One whose alias or file has gone is looked for where it was. */
export async function renewedRoute(address: SshAddress): Promise<Route> {
  const route =
    address.source &&
    (await resolveRoute(address.source).catch((error: unknown) => {
      if (!['unreadableFile', 'notAnAlias'].includes(problemOf(error).code)) throw error
    }))
  const isUnlisted = ({ via, node: { alias, endpoint } }: Route) =>
    via.length === 0 &&
    !endpoint.proxyCommand &&
    endpoint.host === alias.toLowerCase() &&
    address.host !== endpoint.host
  if (route && !isUnlisted(route)) return route
  return { via: (address.via ?? []).map(storedDestination), node: storedDestination(address) }
}
