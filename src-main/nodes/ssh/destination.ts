import { userInfo } from 'node:os'
import type { SshAddress } from '../../model/node'
import { Refusal } from '../../model/notices'
import { parsePort, parseTarget } from '../../model/onboarding'
import { expandHome } from './files'
import { sshOptionsFor } from './ssh-config'

export interface Destination {
  /** The host as it was typed, which may be an alias. */
  alias: string
  host: string
  port: number
  user: string
  keyFiles: string[]
  /** In place of the usual SSH agent, or `none`. */
  agentSocket?: string
  knownHostsFiles: string[]
  /** Its name in those files. */
  knownAs: string
}

const DEFAULT_KEY_FILES = ['~/.ssh/id_ed25519', '~/.ssh/id_ecdsa', '~/.ssh/id_rsa']

/** Where `ssh TARGET` would go. What was typed wins over the configuration file. */
export async function resolveDestination(
  text: string,
  given: { port?: number; sshConfig?: string },
): Promise<Destination> {
  const target = parseTarget(text)
  const alias = target.host
  const option = await sshOptionsFor(alias, given.sshConfig)
  if ([...option('proxyjump'), ...option('proxycommand')].some((proxy) => proxy !== 'none')) {
    throw new Refusal('proxyUnsupported', { host: alias }, 'target')
  }
  const host = option('hostname')[0]?.replaceAll('%h', alias) ?? alias
  const port = given.port ?? target.port ?? parsePort(option('port')[0] ?? '22')
  const user = target.user ?? option('user')[0] ?? userInfo().username

  const tokens: Record<string, string> = {
    h: host,
    n: alias,
    p: String(port),
    r: user,
    u: userInfo().username,
    '%': '%',
  }
  const expand = (path: string) =>
    expandHome(path).replace(
      /%(.)|\$\{(\w+)\}/g,
      (whole, token: string, variable: string) => tokens[token] ?? process.env[variable] ?? whole,
    )
  const paths = (keyword: string, usual: string[]) =>
    (option(keyword).length > 0 ? option(keyword) : usual).map(expand)

  return {
    ...{ alias, host, port, user },
    keyFiles: paths('identityfile', DEFAULT_KEY_FILES),
    agentSocket: paths('identityagent', []).find((socket) => !socket.endsWith('SSH_AUTH_SOCK')),
    knownHostsFiles: [
      ...paths('userknownhostsfile', ['~/.ssh/known_hosts']),
      ...paths('globalknownhostsfile', ['/etc/ssh/ssh_known_hosts']),
    ],
    knownAs: (option('hostkeyalias')[0] ?? (port === 22 ? host : `[${host}]:${port}`)).toLowerCase(),
  }
}

/** For logging in afresh to a known node, with the key that it had or any of the usual ones. */
export function defaultDestination({ host, port, user, login }: SshAddress): Destination {
  const keyFiles = [
    ...new Set([...(login.kind === 'keyFile' ? [login.file] : []), ...DEFAULT_KEY_FILES.map(expandHome)]),
  ]
  const agentSocket = login.kind === 'agent' ? login.socket : undefined
  return { alias: host, host, port, user, keyFiles, agentSocket, knownHostsFiles: [], knownAs: host }
}
