import { readdir, writeFile } from 'node:fs/promises'
import { homedir, userInfo } from 'node:os'
import { basename, dirname, join, resolve } from 'node:path'
import picomatch from 'picomatch'
import { Refusal } from '../../model/notices'
import { expandHome, readIfPresent, readNamedFile } from './files'

/** Its lines, with each included file in place of the line that names it. */
export type ConfigFile = (string | ConfigFile)[]

/** OpenSSH's own limit. */
const MAX_INCLUDE_DEPTH = 16
const SYSTEM_CONFIG = '/etc/ssh/ssh_config'
const NAMES_FILES = /^(identityfile|certificatefile|identityagent|userknownhostsfile)$/

export const configPath = (named: string | undefined): string => expandHome(named ?? '~/.ssh/config')

export function wordsOf(line: string): { keyword: string; values: string[] } {
  const [, keyword = '', rest = ''] = /^\s*(\w+)[\s=]+(.*)/.exec(line) ?? []
  const values = rest.replace(/(^|\s)#.*/, '').match(/"[^"]*"|\S+/g) ?? []
  return { keyword: keyword.toLowerCase(), values: values.map((value) => value.replaceAll('"', '')) }
}

/** In order. Node.js has a glob only from version 22, and a member's command runs on 20. */
async function pathsMatching(pattern: string): Promise<string[]> {
  if (!/[*?[]/.test(pattern)) return [pattern]
  const isMatch = picomatch(basename(pattern), { nobrace: true, noextglob: true, nonegate: true })
  const inFolders = (await pathsMatching(dirname(pattern))).map(async (folder) =>
    (await readdir(folder).catch(() => [])).filter((name) => isMatch(name)).map((name) => join(folder, name)),
  )
  return (await Promise.all(inFolders)).flat().sort()
}

async function withIncludes(file: string, text: string, base: string, depth = 0): Promise<ConfigFile> {
  if (depth > MAX_INCLUDE_DEPTH)
    throw new Refusal('unreadableFile', { file, detail: 'its Include lines form a loop' }, 'sshConfig')
  const lines: ConfigFile = []
  for (const line of text.split(/\r?\n/)) {
    const { keyword, values } = wordsOf(line)
    if (keyword !== 'include') lines.push(line)
    else {
      const matches = await Promise.all(
        values.map((pattern) => pathsMatching(resolve(base, expandHome(pattern)))),
      )
      for (const each of matches.flat())
        lines.push(await withIncludes(each, (await readIfPresent(each)) ?? '', base, depth + 1))
    }
  }
  return lines
}

export async function readConfig(named: string | undefined): Promise<ConfigFile> {
  const file = configPath(named)
  const text = named ? await readNamedFile(file, 'sshConfig') : ((await readIfPresent(file)) ?? '')
  return withIncludes(file, text, expandHome('~/.ssh'))
}

/** After an included file, the section that its line was in goes on. */
export function flattened(config: ConfigFile): string[] {
  let section = 'Host *'
  return config.flatMap((line) => {
    if (typeof line !== 'string') return [...flattened(line), section]
    if (/^(host|match)$/.test(wordsOf(line).keyword)) section = line
    return line
  })
}

export const quoted = (value: string): string => `"${value.replace(/["\\]/g, '\\$&')}"`

function inOwnHome(line: string): string {
  const { keyword, values } = wordsOf(line)
  return NAMES_FILES.test(keyword) ? [keyword, ...values.map(expandHome).map(quoted)].join(' ') : line
}

async function writeCopy(config: ConfigFile, file: string): Promise<string> {
  const lines = config.map(async (line, index) =>
    typeof line === 'string'
      ? inOwnHome(line)
      : `Include ${quoted(await writeCopy(line, `${file}.${index}`))}`,
  )
  await writeFile(file, (await Promise.all(lines)).join('\n'), { mode: 0o600 })
  return file
}

/**
 * The arguments that make ssh read the configuration. ssh takes `~` from the account and Labyard from HOME,
 * so where they differ it gets a copy in `folder` that never leads into the account's `.ssh`.
 */
export async function configArguments(named: string | undefined, folder: string): Promise<string[]> {
  if (process.platform === 'win32' || homedir() === userInfo().homedir)
    return named ? ['-F', configPath(named)] : []
  const system = named ? '' : ((await readIfPresent(SYSTEM_CONFIG)) ?? '')
  const config = [
    await readConfig(named),
    await withIncludes(SYSTEM_CONFIG, system, dirname(SYSTEM_CONFIG)),
    'UserKnownHostsFile ~/.ssh/known_hosts ~/.ssh/known_hosts2',
  ]
  return ['-F', await writeCopy(config, join(folder, 'config'))]
}
