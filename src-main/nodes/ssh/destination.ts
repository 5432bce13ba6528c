import { userInfo } from 'node:os'
import SshConfig from 'ssh-config'
import type { SshAddress } from '../../model/node'
import { messageOf, Refusal } from '../../model/notices'
import { parsePort, parseTarget } from '../../model/onboarding'
import { expandHome, readIfPresent, readNamedFile } from './files'

export interface Destination {
  /** The host as it was typed, which may be an alias. */
  alias: string
  host: string
  port: number
  user: string
  keyFiles: string[]
  useAgent: boolean
  knownHostsFiles: string[]
}

const DEFAULT_KEY_FILES = ['~/.ssh/id_ed25519', '~/.ssh/id_ecdsa', '~/.ssh/id_rsa']
const USER_CONFIG = '~/.ssh/config'

async function optionsFor(alias: string, named: string | undefined): Promise<(keyword: string) => string[]> {
  const file = expandHome(named ?? USER_CONFIG)
  const text = named ? await readNamedFile(file, 'sshConfig') : ((await readIfPresent(file)) ?? '')
  try {
    const options = SshConfig.parse(text).compute(alias, { ignoreCase: true, matchExec: false })
    return (keyword) => [options[keyword] ?? []].flat()
  } catch (error) {
    throw new Refusal('unreadableFile', { file, detail: messageOf(error) }, 'sshConfig')
  }
}

/** Where `ssh TARGET` would go. What was typed wins over the configuration file. */
export async function resolveDestination(
  text: string,
  given: { port?: number; sshConfig?: string },
): Promise<Destination> {
  const target = parseTarget(text)
  const option = await optionsFor(target.host, given.sshConfig)
  const listOr = (keyword: string, fallback: string[]) =>
    option(keyword).length > 0 ? option(keyword) : fallback
  if ([...option('proxyjump'), ...option('proxycommand')].some((proxy) => proxy !== 'none')) {
    throw new Refusal('proxyUnsupported', { host: target.host }, 'target')
  }
  return {
    alias: target.host,
    host: option('hostname')[0]?.replaceAll('%h', target.host) ?? target.host,
    port: given.port ?? target.port ?? parsePort(option('port')[0] ?? '22'),
    user: target.user ?? option('user')[0] ?? userInfo().username,
    keyFiles: listOr('identityfile', DEFAULT_KEY_FILES).map(expandHome),
    useAgent: option('identityagent')[0] !== 'none',
    knownHostsFiles: [
      ...listOr('userknownhostsfile', ['~/.ssh/known_hosts']),
      ...listOr('globalknownhostsfile', ['/etc/ssh/ssh_known_hosts']),
    ].map(expandHome),
  }
}

/** For logging in afresh to a known node, with the key that it had or any of the usual ones. */
export function defaultDestination({ host, port, user, login }: SshAddress): Destination {
  const keyFiles = [...(login.kind === 'keyFile' ? [login.file] : []), ...DEFAULT_KEY_FILES.map(expandHome)]
  return {
    alias: host,
    host,
    port,
    user,
    keyFiles: [...new Set(keyFiles)],
    useAgent: true,
    knownHostsFiles: [],
  }
}
