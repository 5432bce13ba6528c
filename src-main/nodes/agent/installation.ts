import { hash } from 'node:crypto'
import type { Identity } from '../../model/identity'
import { nodePath } from '../../model/node'
import { Refusal } from '../../model/notices'
import { lastLine, type AgentChannel } from './channel'
import { INSTALLED_SCRIPTS, scriptsVersion } from './scripts'

/** Linux gives this number to the namespace that it boots with. */
const OUTSIDE_CONTAINERS = 'pid:[4026531836]'

const MOST_CARDS = 32

const valuesIn = (lines: string[]) => (key: string) =>
  lines.filter((line) => line.startsWith(`${key} `)).map((line) => line.slice(key.length + 1))

/** Refuses a machine that the agent cannot work on. */
export async function check(channel: AgentChannel): Promise<{ hostname: string; home: string }> {
  const lines = (await channel.text('check')).split('\n')
  const values = valuesIn(lines)

  const [system = ''] = values('system')
  if (system !== 'Linux') throw new Refusal('notLinux', { system })
  if (values('missing').length > 0) throw new Refusal('missingTools', { tools: values('missing') })
  if (lines.includes('unmarkable')) throw new Refusal('cannotMarkTasks', {})
  return { hostname: values('hostname').join(), home: values('home').join() }
}

export function parseIdentity(text: string): Identity {
  const values = valuesIn(text.split('\n'))
  const digest = (...parts: unknown[]) => hash('sha256', JSON.stringify(parts))
  const isWhole = values('namespace').join() === OUTSIDE_CONTAINERS
  return {
    // A namespace's number is given out again, so the start of its first process goes with it.
    instance: values('boot').join()
      ? digest(['boot', 'namespace', 'init', 'hostname'].map(values))
      : undefined,
    hardware: isWhole
      ? values('card')
          .slice(0, MOST_CARDS)
          .map((card) => digest(values('machine'), card))
      : [],
  }
}

export async function identify(channel: AgentChannel): Promise<Identity> {
  return parseIdentity((await channel.request('identify')).body.toString())
}

/** Whether the account can read any of `paths`. */
export async function sees(channel: AgentChannel, paths: string[], home: string): Promise<boolean> {
  if (paths.length === 0) return false
  return (await channel.request('sees', ...paths.map((path) => nodePath(path, home)))).status === 0
}

export async function install(channel: AgentChannel, root: string): Promise<void> {
  const { status, body } = await channel.request('install', root, scriptsVersion(), ...INSTALLED_SCRIPTS)
  const folder = root.slice(0, root.lastIndexOf('/')) || '/'
  if (status !== 0) throw new Refusal('cannotInstall', { folder, detail: lastLine(body) }, 'folder')
}
