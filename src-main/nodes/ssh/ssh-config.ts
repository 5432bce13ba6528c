import { execFile, type ExecFileException } from 'node:child_process'
import { userInfo } from 'node:os'
import { promisify } from 'node:util'
import SshConfig, { glob } from 'ssh-config'
import { messageOf, Refusal } from '../../model/notices'
import { isIpAddress, parseTarget, type Target, type ListedHost } from '../../model/onboarding'

import { configArguments, configPath, flattened, readConfig, wordsOf } from './config-files'
import { removeFolder, scratchFolder } from './files'

/** The values that a configuration gives a keyword for one host. Keywords are in lower case. */
export type Options = (keyword: string) => string[]

/** `Match exec` runs commands, which may be slow. */
const DEADLINE_MS = 30_000
/** ssh prints several files on one line, with nothing to mark a space inside a name. */
const NEXT_FILE = / (?=[/~]|[a-z]:[\\/]|__PROGRAMDATA__)/i

const unreadable = (named: string | undefined, detail: string) =>
  new Refusal('unreadableFile', { file: configPath(named), detail }, 'sshConfig')

/** Labyard's own reading, which runs no command. */
function reader(lines: string[], named: string | undefined): (alias: string) => Options {
  try {
    const config = SshConfig.parse(lines.join('\n'))
    return (alias) => {
      const options = config.compute(alias, { ignoreCase: true, matchExec: false })
      return (keyword) => [options[keyword] ?? []].flat()
    }
  } catch (error) {
    throw unreadable(named, messageOf(error))
  }
}

function printedOptions(output: string): Options {
  const lines = output.split(/\r?\n/)
  return (keyword) =>
    lines
      .filter((line) => line.startsWith(`${keyword} `))
      .map((line) => line.slice(keyword.length + 1))
      .flatMap((value) => (keyword.endsWith('knownhostsfile') ? value.split(NEXT_FILE) : value))
}

const hostPatterns = (lines: string[]): string[] =>
  lines.map(wordsOf).flatMap(({ keyword, values }) => (keyword === 'host' ? values : []))

/** A bare number would be dialled as an IPv4 address, and a shell would take brackets for a pattern. */
function checkName(host: string, patterns: string[]): void {
  if (isIpAddress(host) || !/^[\d.]+$|[+/:[]/.test(host) || patterns.includes(host)) return
  const isMatched = patterns.some((pattern) => /^[^!]*[^!*]/.test(pattern) && glob(pattern, host))
  if (!isMatched || host.includes('[')) throw new Refusal('notAnAlias', { text: host }, 'target')
}

/** Asks the system's ssh where there is one, since only it knows all of its rules. */
export async function sshOptionsFor(
  { host, user, port }: Target,
  named: string | undefined,
): Promise<Options> {
  const config = await readConfig(named)
  checkName(host, hostPatterns(flattened(config)))
  const folder = await scratchFolder()
  try {
    const typed = [...(user ? ['-l', user] : []), ...(port ? ['-p', String(port)] : [])]
    const args = ['-G', '-T', ...(await configArguments(named, folder)), ...typed, '--', host]
    const running = promisify(execFile)('ssh', args, { timeout: DEADLINE_MS, windowsHide: true })
    running.child.stdin?.end()
    return printedOptions((await running).stdout)
  } catch (error) {
    const { code, stderr } = error as ExecFileException
    if (code === 'ENOENT') return reader(flattened(config), named)(host)
    const complaint = stderr
      ?.trim()
      .split(/\r?\n/)[0]
      ?.replace(/^\S+config[.\d]*:? /, '')
    throw unreadable(named, complaint || messageOf(error))
  } finally {
    removeFolder(folder)
  }
}

function isPlainName(alias: string): boolean {
  try {
    return parseTarget(alias).host === alias
  } catch {
    return false
  }
}

/** The hosts that are named in full, in the order of the file. */
export async function configuredHosts(named: string | undefined): Promise<ListedHost[]> {
  const lines = flattened(await readConfig(named))
  const optionsOf = reader(lines, named)
  return [...new Set(hostPatterns(lines))].filter(isPlainName).map((alias) => {
    const option = optionsOf(alias)
    const [proxy = 'none'] = [...option('proxyjump'), ...option('proxycommand')]
    return {
      alias,
      host: option('hostname')[0]?.replaceAll('%h', alias) ?? alias,
      port: Number(option('port')[0] ?? 22),
      user: option('user')[0] ?? userInfo().username,
      via: proxy === 'none' ? null : proxy,
    }
  })
}
