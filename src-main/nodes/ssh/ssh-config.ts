import { globSync } from 'node:fs'
import { resolve } from 'node:path'
import SshConfig from 'ssh-config'
import { messageOf, Refusal } from '../../model/notices'
import { expandHome, readIfPresent, readNamedFile } from './files'

/** OpenSSH's own limit. */
const MAX_INCLUDE_DEPTH = 16

/** Puts included files in place of their Include lines, and goes on in the section that each line was in. */
async function withIncludes(text: string, depth = 0): Promise<string> {
  if (depth > MAX_INCLUDE_DEPTH) throw new Error('its Include lines form a loop')
  const lines: string[] = []
  let section = 'Host *'
  for (const line of text.split(/\r?\n/)) {
    if (/^\s*(host|match)[\s=]/i.test(line)) section = line
    const patterns = /^\s*include[\s=]+([^#]*)/i.exec(line)?.[1]?.match(/"[^"]*"|\S+/g)
    if (!patterns) lines.push(line)
    for (const pattern of patterns ?? []) {
      const files = globSync(resolve(expandHome('~/.ssh'), expandHome(pattern.replaceAll('"', '')))).sort()
      for (const file of files)
        lines.push(await withIncludes((await readIfPresent(file)) ?? '', depth + 1), section)
    }
  }
  return lines.join('\n')
}

/** The values that an OpenSSH client configuration gives each keyword for one host. Keywords are in lower case. */
export async function sshOptionsFor(
  alias: string,
  named: string | undefined,
): Promise<(keyword: string) => string[]> {
  const file = expandHome(named ?? '~/.ssh/config')
  const text = named ? await readNamedFile(file, 'sshConfig') : ((await readIfPresent(file)) ?? '')
  try {
    const options = SshConfig.parse(await withIncludes(text)).compute(alias, {
      ignoreCase: true,
      matchExec: false,
    })
    return (keyword) => [options[keyword] ?? []].flat()
  } catch (error) {
    throw new Refusal('unreadableFile', { file, detail: messageOf(error) }, 'sshConfig')
  }
}
